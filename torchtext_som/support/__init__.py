"""What any program needs: the cache, atomic files, threads, options, text and arrays."""
