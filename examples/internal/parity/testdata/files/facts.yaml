size: 3
