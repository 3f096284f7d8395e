"""What the console lists: sources, deliveries, objects and changes, each as rows of safe text."""
