package dev.shardwise.lint.template;

import dev.shardwise.lint.template.Tag.Kind;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the tags of a template, in either language. */
public final class TagScanner {
  private static final Pattern OPENER = Pattern.compile("\\{[{%#]");
  private static final Pattern GO_COMMENT = Pattern.compile("-?\\s*+/\\*");
  private static final Pattern END_RAW = Pattern.compile("\\{%[-+]?\\s*+endraw\\s*+[-+]?%}");
  private static final Pattern KEYWORD = Pattern.compile("(\\w*+)\\s*+(.*)", Pattern.DOTALL);
  private static final Pattern WRITES_NOTHING =
      Pattern.compile("(config|log|print|return)\\s*+\\(.*|\\$\\w++\\s*+:?=.*", Pattern.DOTALL);
  private static final Pattern ASSIGNS = Pattern.compile("[\\w\\s,.()]++=.*", Pattern.DOTALL);

  /** In Jinja, {@code range} and {@code block} may be variables, and {@code range(3)} is a call. */
  private static final Pattern GO_ACTION =
      Pattern.compile("if[\\s(].*|\\w++\\s++[.$(\"`\\w].*", Pattern.DOTALL);

  /** In {@code '{{ var('day') }}'}, SQL's string ends inside the tag. */
  private static final Pattern CUT_SHORT = Pattern.compile("\\{\\{-?\\s*+\\w[^{}]*[(\\[,=]\\s*+'$");

  private final String text;
  private final List<Tag> tags = new ArrayList<>();
  private int openGoBlocks;

  private TagScanner(String text) {
    this.text = text;
  }

  /** Whether a tag stands where plain SQL could not have one. Strings and comments may hold any. */
  public static boolean isTemplate(String text) {
    if (!OPENER.matcher(text).find()) {
      return false;
    }
    for (Lexer lexer = new Lexer(text); lexer.next() != TokenKind.END; ) {
      String token = text.substring(lexer.start(), lexer.end());
      boolean isTag =
          switch (lexer.kind()) {
            case SYMBOL -> OPENER.matcher(text).region(lexer.start(), text.length()).lookingAt();
            case QUOTED_NAME -> token.contains("{{");
            case STRING -> CUT_SHORT.matcher(token).find();
            default -> false;
          };
      if (isTag) {
        return true;
      }
    }
    return false;
  }

  /** The tags from that offset on. Each that {@link Kind#opens} has its {@link Kind#END}. */
  public static List<Tag> scan(String text, int from) throws TemplateException {
    TagScanner scanner = new TagScanner(text);
    Matcher opener = OPENER.matcher(text);
    for (int at = from; opener.find(at); ) {
      at = scanner.read(opener.start());
    }
    requireBalance(scanner.tags);
    return scanner.tags;
  }

  /** The expressions of a text from which all other tags are gone. */
  public static List<Tag> expressions(String text) {
    List<Tag> found = new ArrayList<>();
    for (int at = text.indexOf("{{"); at >= 0; ) {
      int end = endOf(text, at, "}}");
      if (end < 0) {
        break;
      }
      found.add(new Tag(at, end, Kind.EXPRESSION, inside(text, at, end)));
      at = text.indexOf("{{", end);
    }
    return found;
  }

  /** Reads the tag that starts there, and returns where the next may start. */
  private int read(int start) throws TemplateException {
    char second = text.charAt(start + 1);
    boolean isGoComment =
        second == '{' && GO_COMMENT.matcher(text).region(start + 2, text.length()).lookingAt();
    int end =
        second == '#'
            ? after("#}", start + 2)
            : isGoComment
                ? after("}}", after("*/", start + 2))
                : endOf(text, start, second == '%' ? "%}" : "}}");
    if (end < 0) {
      throw new TemplateException(start, "A template's tag opens here, and is never closed.");
    }
    String body = inside(text, start, end);
    Matcher words = KEYWORD.matcher(body);
    String keyword = words.matches() ? words.group(1) : "";
    String rest = words.group(2);
    if (second == '#' || isGoComment) {
      tags.add(new Tag(start, end, Kind.COMMENT, isGoComment ? body : "/*" + body + "*/"));
    } else if (second == '%') {
      tags.add(new Tag(start, end, ofJinja(keyword, rest), rest));
    } else {
      Kind kind = ofBraces(body, keyword, rest);
      openGoBlocks += kind.opens() ? 1 : kind == Kind.END ? -1 : 0;
      String condition = kind == Kind.ELSE_IF ? rest.replaceFirst("^\\w++\\s*+", "") : rest;
      tags.add(new Tag(start, end, kind, kind == Kind.EXPRESSION ? body : condition));
    }
    Matcher endRaw = END_RAW.matcher(text);
    return second == '%' && keyword.equals("raw") && endRaw.find(end) ? endRaw.start() : end;
  }

  private static Kind ofJinja(String keyword, String rest) {
    return switch (keyword) {
      case "if" -> Kind.IF;
      case "elif" -> Kind.ELSE_IF;
      case "else" -> Kind.ELSE;
      case "for" -> Kind.LOOP;
      case "include" -> Kind.INCLUDE;
      case "set" -> ASSIGNS.matcher(rest).matches() ? Kind.ASSIGNMENT : Kind.DEFINITION;
      case "macro", "call", "test", "materialization", "docs" -> Kind.DEFINITION;
      case "block", "filter", "with", "raw", "snapshot", "autoescape" -> Kind.BLOCK;
      default -> keyword.startsWith("end") ? Kind.END : Kind.SILENT;
    };
  }

  private Kind ofBraces(String body, String keyword, String rest) {
    if (WRITES_NOTHING.matcher(body).matches()) {
      return Kind.SILENT;
    }
    if (openGoBlocks > 0 && rest.isEmpty()) {
      return switch (keyword) {
        case "end" -> Kind.END;
        case "else" -> Kind.ELSE;
        case "break", "continue" -> Kind.SILENT;
        default -> Kind.EXPRESSION;
      };
    }
    return switch (GO_ACTION.matcher(body).matches() ? keyword : "") {
      case "if", "with" -> Kind.IF;
      case "else" -> Kind.ELSE_IF;
      case "range" -> Kind.LOOP;
      case "block" -> Kind.BLOCK;
      case "define" -> Kind.DEFINITION;
      default -> Kind.EXPRESSION;
    };
  }

  private static void requireBalance(List<Tag> tags) throws TemplateException {
    Deque<Tag> open = new ArrayDeque<>();
    for (Tag tag : tags) {
      if (tag.kind().opens()) {
        open.push(tag);
      } else if (open.isEmpty()
          && EnumSet.of(Kind.END, Kind.ELSE, Kind.ELSE_IF).contains(tag.kind())) {
        throw new TemplateException(tag.start(), "This tag belongs to no open block.");
      } else if (tag.kind() == Kind.END) {
        open.pop();
      }
    }
    if (!open.isEmpty()) {
      throw new TemplateException(open.pop().start(), "The block that opens here has no end.");
    }
  }

  private int after(String closer, int from) {
    int at = from < 0 ? -1 : text.indexOf(closer, from);
    return at < 0 ? -1 : at + closer.length();
  }

  /** Passes over strings and dictionaries, which may hold the closer. Returns -1 for none. */
  private static int endOf(String text, int start, String closer) {
    int depth = 0;
    char quote = 0;
    for (int at = start + 2; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote != 0) {
        at += c == '\\' && quote != '`' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (depth <= 0 && text.startsWith(closer, at)) {
        return at + closer.length();
      } else if (c == '\'' || c == '"' || c == '`') {
        quote = c;
      } else {
        depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      }
    }
    return -1;
  }

  /** Without the delimiters, and the signs that trim white space. */
  private static String inside(String text, int start, int end) {
    return text.substring(start + 2, end - 2).replaceAll("^[-+]|[-+]$", "").strip();
  }
}
