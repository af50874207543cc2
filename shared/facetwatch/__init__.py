"""Learn a product's features from posts about it, and explain what is going wrong with them."""
