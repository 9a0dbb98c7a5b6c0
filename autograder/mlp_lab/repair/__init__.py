"""From a wrong function to the fewest edits that mend it, or to how far it got."""
