package shop;

final class Referrals {
  static final String OF_BUYERS =
      "SELECT name FROM customer" + " WHERE referrer IN (SELECT customer_id FROM orders)";
}
