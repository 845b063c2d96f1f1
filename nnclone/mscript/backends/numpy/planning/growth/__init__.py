"""Plans for the arrays that a script grows by assignment or concatenation."""
