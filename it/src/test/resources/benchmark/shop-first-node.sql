-- Run on the first node. ${n} stands for n times the scale.
INSERT INTO shop.orders SELECT number, intHash64(number) % ${2000000}, number % 1000, number % 365 FROM numbers(${8000000});
INSERT INTO shop.customer SELECT number, intHash32(number) % 200, concat('customer-', toString(number)) FROM numbers(${2000000});
INSERT INTO shop.visit SELECT intHash64(number + 7) % ${2000000}, number % 1000, concat('r', toString(number % 5000)) FROM numbers(${4000000});
INSERT INTO shop.vip SELECT number * 997, number % 3 FROM numbers(${2000});
