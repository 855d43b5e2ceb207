def attempt(task, budget):
    return {}
