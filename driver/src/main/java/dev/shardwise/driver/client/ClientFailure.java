package dev.shardwise.driver.client;

import com.clickhouse.client.api.ClientException;
import com.clickhouse.client.api.ServerException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An exception of the client's, in the form that planning understands. */
final class ClientFailure extends SQLException {
  private static final long serialVersionUID = 1L;

  private final RuntimeException thrown;

  private ClientFailure(RuntimeException thrown, @Nullable ServerException server) {
    super(
        (server == null ? thrown : server).getMessage(),
        null,
        server == null ? 0 : server.getCode(),
        thrown);
    this.thrown = thrown;
  }

  static <T> T catching(Supplier<T> call) throws ClientFailure {
    try {
      return call.get();
    } catch (RuntimeException e) {
      RuntimeException thrown =
          e instanceof CompletionException && e.getCause() instanceof RuntimeException cause
              ? cause
              : e;
      throw new ClientFailure(thrown, serverErrorIn(thrown));
    }
  }

  /** The client's own exception, with Shardwise's notes; or a new one for a refusal. */
  static RuntimeException forTheCaller(SQLException error) {
    if (!(error instanceof ClientFailure failure)) {
      return new ClientException(error.getMessage(), error);
    }
    Arrays.stream(failure.getSuppressed()).forEach(failure.thrown::addSuppressed);
    return failure.thrown;
  }

  private static @Nullable ServerException serverErrorIn(@Nullable Throwable thrown) {
    if (thrown == null || thrown instanceof ServerException) {
      return (ServerException) thrown;
    }
    return serverErrorIn(thrown.getCause());
  }
}
