"""The steps of ToG-2 and CoG, each written once. The tools expose them, and the loops call them."""
