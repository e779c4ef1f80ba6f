package dev.shardwise.driver.catalog;

/** The server's error codes that the catalog acts on. */
final class ErrorCodes {
  static final int UNKNOWN_TABLE = 60;
  static final int READONLY = 164;
  static final int SETTING_CONSTRAINT_VIOLATION = 452;
  static final int ACCESS_DENIED = 497;
  static final int QUERY_CACHE_USED_WITH_SYSTEM_TABLE = 719;

  private ErrorCodes() {}
}
