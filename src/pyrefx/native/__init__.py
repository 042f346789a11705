"""What kernels are built from: compilation and its cache, vectors, threads and hashing."""
