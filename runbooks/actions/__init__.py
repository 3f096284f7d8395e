"""The closed vocabulary of fixes. Each turns an object into a write, and sends nothing."""
