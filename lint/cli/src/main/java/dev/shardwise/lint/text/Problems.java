package dev.shardwise.lint.text;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** The files that could not be read or written. One bad file does not stop the others. */
public final class Problems {
  private final Set<String> messages = Collections.synchronizedSortedSet(new TreeSet<>());

  public void add(InputException problem) {
    messages.add(String.valueOf(problem.getMessage()));
  }

  /** In order, and each once. */
  public List<String> messages() {
    return List.copyOf(messages);
  }

  /** Does the work for each item, on all cores, and returns the results of those that succeed. */
  public <T, R> List<R> attemptEach(List<T> items, Function<T, R> work) {
    return items.parallelStream()
        .flatMap(
            item -> {
              try {
                return Stream.of(work.apply(item));
              } catch (InputException e) {
                add(e);
                return Stream.empty();
              }
            })
        .toList();
  }

  /** The same for parsers, which recurse. */
  public <R> List<R> readEach(List<SourceFile> files, Function<SourceFile, R> reader) {
    return attemptEach(
        files,
        file -> {
          try {
            return reader.apply(file);
          } catch (StackOverflowError e) {
            throw new InputException(file.name() + ": nested too deeply to be read", e);
          }
        });
  }
}
