"""The effects: for each, a description, its running state, and its private kernels."""
