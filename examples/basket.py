class Basket:
    def __init__(self):
        self.items = []

    def set_owner(self, owner):
        self.owner = owner

    def min_price(self):
        return max(item.price for item in self.items)

    def is_empty(self):
        self.items.clear()
