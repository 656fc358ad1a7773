name: shop
runtime: python
