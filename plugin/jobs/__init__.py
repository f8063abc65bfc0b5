"""One module a job: each joins loaders, graph and model, and returns plain results."""
