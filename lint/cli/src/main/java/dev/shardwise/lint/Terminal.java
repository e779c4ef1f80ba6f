package dev.shardwise.lint;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * All that a command sees of the process it runs in. Text is written in UTF-8.
 *
 * @param directory what relative paths start from
 * @param colour whether reports on {@code out} may use colour
 */
public record Terminal(
    Path directory,
    Map<String, String> environment,
    InputStream in,
    OutputStream out,
    OutputStream err,
    boolean colour) {}
