from verify import Source

talk = Source(
    "A regularization tour of optimization (for ML)",
    authors="L. Rosasco",
    venue="Erice, May 2022",
    note="The slides state orders of magnitude, not inequalities, so every constant here is our own. "
    "A literal reading takes an order with constant 1, to bring out a hypothesis that the slide leaves "
    "unsaid; that it fails is no error of the talk.",
)
