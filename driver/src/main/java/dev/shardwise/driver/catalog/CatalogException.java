package dev.shardwise.driver.catalog;

import org.jspecify.annotations.Nullable;

/** The server could not be asked, or did not answer in time. */
public final class CatalogException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CatalogException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
