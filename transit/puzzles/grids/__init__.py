"""Paths on grids in the `.map` format of the Moving AI benchmarks."""
