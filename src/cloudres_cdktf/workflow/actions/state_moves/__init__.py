"""Moving objects from one stack's state to another's."""
