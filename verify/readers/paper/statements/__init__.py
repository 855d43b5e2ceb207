"""From the words of a paper to claims: what each statement concludes, and under which hypotheses."""
