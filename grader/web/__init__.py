"""The practice page: a thin shell over the public API, for one student on their own machine."""
