"""What drives conversations from outside, and tells the outside of them."""
