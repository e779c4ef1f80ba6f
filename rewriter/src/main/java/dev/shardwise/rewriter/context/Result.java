package dev.shardwise.rewriter.context;

import java.util.Optional;
import java.util.function.Function;

/** A result, or what stands against it. */
public sealed interface Result<T, N> {
  /** It holds. */
  record Yes<T, N>(T result) implements Result<T, N> {}

  /** It does not. */
  record No<T, N>(N reason) implements Result<T, N> {}

  static <T, N> Result<T, N> yes(T value) {
    return new Yes<>(value);
  }

  static <T, N> Result<T, N> no(N against) {
    return new No<>(against);
  }

  default <U> Result<U, N> then(Function<T, Result<U, N>> next) {
    return this instanceof Yes<T, N> yes
        ? next.apply(yes.result())
        : no(((No<T, N>) this).reason());
  }

  default <U> Result<U, N> map(Function<T, U> change) {
    return then(value -> yes(change.apply(value)));
  }

  default <R> R fold(Function<T, R> ifYes, Function<N, R> ifNo) {
    return this instanceof Yes<T, N> yes
        ? ifYes.apply(yes.result())
        : ifNo.apply(((No<T, N>) this).reason());
  }

  default Optional<N> against() {
    return fold(value -> Optional.empty(), Optional::of);
  }

  default Optional<T> value() {
    return fold(Optional::of, against -> Optional.empty());
  }
}
