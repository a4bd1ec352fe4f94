"""From a formula's text to its design: parse, expand, evaluate, encode."""
