package dev.shardwise.lint.text;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.UUID;

/**
 * Reads and writes the user's files.
 *
 * @param directory what relative paths start from
 * @param root what file names in reports are relative to
 */
public record Workspace(Path directory, Path root, Charset encoding) {
  /** A larger file is refused. */
  public static final int MAX_BYTES = 64 * 1024 * 1024;

  public Workspace {
    directory = directory.toAbsolutePath().normalize();
    root = directory.resolve(root).normalize();
  }

  public Workspace(Path directory, Charset encoding) {
    this(directory, Path.of(""), encoding);
  }

  public Workspace withRoot(Path other) {
    return new Workspace(directory, other, encoding);
  }

  /** For Shardwise's own files, which are UTF-8 whatever the sources are. */
  public Workspace inUtf8() {
    return new Workspace(directory, root, StandardCharsets.UTF_8);
  }

  public Path resolve(Path path) {
    return directory.resolve(path).normalize();
  }

  /** With forward slashes, and relative where the file is inside the root. */
  public String name(Path path) {
    Path full = resolve(path);
    String name = (full.startsWith(root) ? root.relativize(full) : full).toString();
    return name.isEmpty() ? "." : name.replace(File.separatorChar, '/');
  }

  public RawFile bytes(Path path) {
    try (InputStream in = Files.newInputStream(resolve(path))) {
      return new RawFile(name(path), resolve(path), in);
    } catch (IOException e) {
      throw InputException.of(name(path), e);
    }
  }

  public SourceFile read(Path path) {
    return bytes(path).decode(encoding);
  }

  public SourceFile read(String name, InputStream in) {
    try {
      return new RawFile(name, null, in).decode(encoding);
    } catch (IOException e) {
      throw InputException.of(name, e);
    }
  }

  /** Replaces a file's text, unless that would change any byte that the new text keeps. */
  public void rewrite(SourceFile original, String newText) {
    Path path = requireNonNull(original.path());
    try {
      if (!Arrays.equals(Files.readAllBytes(path), original.encode(original.text()))) {
        throw new InputException(
            original.name()
                + ": not fixed: it changed after it was read, or does not encode back to the same"
                + " bytes in "
                + original.encoding()
                + " (for UTF-16, give --encoding UTF-16LE or UTF-16BE)");
      }
      if (!Files.isWritable(path)) {
        throw new AccessDeniedException(original.name());
      }
    } catch (IOException e) {
      throw InputException.of(original.name(), e);
    }
    write(path, original.encode(newText));
  }

  /** Writes one of Shardwise's own files, which are UTF-8. */
  public void write(Path path, String text) {
    write(path, text.getBytes(StandardCharsets.UTF_8));
  }

  /** Writes a whole file or nothing, and keeps an existing file's permissions and links to it. */
  private void write(Path path, byte[] bytes) {
    try {
      boolean exists = Files.exists(resolve(path));
      Path target = exists ? resolve(path).toRealPath() : resolve(path);
      if (exists && !Files.isRegularFile(target)) {
        Files.write(target, bytes); // A device or a pipe must not be replaced.
        return;
      }
      Files.createDirectories(target.getParent());
      Path scratch = target.resolveSibling(".shardwise-" + UUID.randomUUID());
      try {
        if (exists) {
          Files.copy(target, scratch, StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.write(scratch, bytes);
        Files.move(scratch, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(scratch);
      }
    } catch (IOException e) {
      throw InputException.of(name(path), e);
    }
  }
}
