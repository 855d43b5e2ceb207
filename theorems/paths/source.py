from verify import Source

paper = Source(
    "Connecting Optimization and Regularization Paths",
    authors="A. S. Suggala, A. Prasad and P. Ravikumar",
    venue="NeurIPS 2018",
    note="The paper's main result is true and tight; most of what fails here is a slip in a statement. "
    "We read the formulas from a text extraction that had lost minus signs and Greek letters, restored "
    "those from the mathematics, and did not have the supplement. Notes mark the doubtful readings. "
    "Corrected, sharp and explicit forms are ours, not the authors'.",
)
