Shopping list
