package dev.shardwise.lint.text;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bytes of a file that may be none of our business, and then need not be good text. */
public final class RawFile {
  private final String name;
  private final @Nullable Path path;
  private final byte[] bytes;

  RawFile(String name, @Nullable Path path, InputStream in) throws IOException {
    this.name = name;
    this.path = path;
    this.bytes = in.readNBytes(Workspace.MAX_BYTES + 1);
    if (bytes.length > Workspace.MAX_BYTES) {
      throw new InputException(
          name + ": larger than the limit of " + (Workspace.MAX_BYTES >> 20) + " MiB");
    }
  }

  /** Whether the name ends so, in any letter case. */
  public boolean hasExtension(String extension) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** Whether this ASCII stands in it, in characters of any width. */
  public boolean holds(Pattern mark) {
    return mark.matcher(new String(bytes, StandardCharsets.ISO_8859_1).replace("\0", "")).find();
  }

  /** XML names its own encoding; any other file has the given one. */
  public SourceFile decode(Charset given) {
    boolean xml = hasExtension(".xml");
    Charset encoding = xml ? XmlParser.encoding(name, bytes) : given;
    String advice = "; name its encoding " + (xml ? "in its XML declaration" : "with --encoding");
    try {
      String text = encoding.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.indexOf('\0') >= 0) {
        throw new InputException(name + ": not " + encoding + " text, as it holds a NUL" + advice);
      }
      return new SourceFile(name, path, text, encoding);
    } catch (CharacterCodingException e) {
      throw new InputException(name + ": not " + encoding + " text" + advice, e);
    }
  }
}
