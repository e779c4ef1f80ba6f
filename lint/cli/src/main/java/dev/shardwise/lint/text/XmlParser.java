package dev.shardwise.lint.text;

import com.ctc.wstx.stax.WstxInputFactory;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLStreamReader2;

/** Reads XML with Woodstox, which reports the offset of each tag. */
public final class XmlParser {
  private static final XMLInputFactory FACTORY = factory();
  private static final String CDATA_START = "<![CDATA[";
  private static final String CDATA_END = "]]>";
  private static final Pattern ENTITY = Pattern.compile("&(#x|#)?([^;]+);");
  private static final Map<String, String> ENTITIES =
      Map.of("lt", "<", "gt", ">", "amp", "&", "quot", "\"", "apos", "'");

  private final MappedText xml;
  private final XMLStreamReader2 reader;

  private XmlParser(MappedText xml) throws XMLStreamException {
    this.xml = xml;
    this.reader = (XMLStreamReader2) FACTORY.createXMLStreamReader(new StringReader(xml.text()));
  }

  private static XMLInputFactory factory() {
    XMLInputFactory factory = new WstxInputFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_REPLACING_ENTITY_REFERENCES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    factory.setProperty(WstxInputFactory.P_LAZY_PARSING, false);
    return factory;
  }

  /** The encoding that the bytes themselves give. Reads no further than the declaration. */
  static Charset encoding(String name, byte[] xml) {
    try {
      XMLStreamReader declaration = FACTORY.createXMLStreamReader(new ByteArrayInputStream(xml));
      Charset encoding = Charset.forName(declaration.getEncoding());
      declaration.close();
      return encoding;
    } catch (XMLStreamException | IllegalArgumentException e) {
      throw new InputException(name + ":1:1: not well-formed XML: " + reason(e), e);
    }
  }

  private static String reason(Exception e) {
    return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
  }

  /** The root element of a file. */
  public static XmlNode.Element parse(SourceFile file) {
    return parse(MappedText.of(file));
  }

  /** The root element. */
  public static XmlNode.Element parse(MappedText xml) {
    try {
      XmlParser parser = new XmlParser(xml);
      parser.skipTo(XMLStreamConstants.START_ELEMENT);
      XmlNode.Element root = parser.element();
      parser.skipTo(XMLStreamConstants.END_DOCUMENT);
      parser.reader.close();
      return root;
    } catch (XMLStreamException e) {
      int offset = e.getLocation() == null ? 0 : Math.max(0, e.getLocation().getCharacterOffset());
      throw new InputException(
          xml.place(offset, offset) + ": not well-formed XML: " + reason(e), e);
    }
  }

  private void skipTo(int event) throws XMLStreamException {
    while (reader.getEventType() != event) {
      reader.next();
    }
  }

  private XmlNode.Element element() throws XMLStreamException {
    String name = reader.getLocalName();
    Map<String, String> attributes = new HashMap<>();
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      attributes.put(reader.getAttributeLocalName(i), reader.getAttributeValue(i));
    }
    int start = eventStart();
    List<XmlNode> children = new ArrayList<>();
    for (int event = reader.getEventType(); ; ) {
      int textStart = eventEnd();
      do {
        event = reader.next();
      } while (isText(event));
      if (eventStart() > textStart) {
        children.add(new XmlNode.Characters(characters(xml.slice(textStart, eventStart()))));
      }
      if (event == XMLStreamConstants.START_ELEMENT) {
        children.add(element());
      } else if (event == XMLStreamConstants.COMMENT) {
        children.add(new XmlNode.Comment(xml.place(eventStart(), eventEnd()), reader.getText()));
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        return new XmlNode.Element(name, attributes, xml.place(start, eventEnd()), children);
      }
    }
  }

  private static boolean isText(int event) {
    return event == XMLStreamConstants.CHARACTERS
        || event == XMLStreamConstants.SPACE
        || event == XMLStreamConstants.CDATA
        || event == XMLStreamConstants.ENTITY_REFERENCE;
  }

  private int eventStart() {
    return (int) reader.getLocationInfo().getStartingCharOffset();
  }

  private int eventEnd() throws XMLStreamException {
    return (int) reader.getLocationInfo().getEndingCharOffset();
  }

  /** Decodes what stands between two tags, which the parser has found well-formed. */
  private static MappedText characters(MappedText raw) {
    List<MappedText> parts = new ArrayList<>();
    int done = 0;
    for (int open; (open = raw.text().indexOf(CDATA_START, done)) >= 0; ) {
      int close = raw.text().indexOf(CDATA_END, open);
      parts.add(withoutEntities(raw.slice(done, open)));
      parts.add(
          raw.slice(open + CDATA_START.length(), close)
              .escapedBy(text -> text.replace(CDATA_END, "]] >")));
      done = close + CDATA_END.length();
    }
    parts.add(withoutEntities(raw.slice(done, raw.length())));
    return MappedText.join(parts);
  }

  private static MappedText withoutEntities(MappedText raw) {
    return raw.escapedBy(
            text -> text.replace("&", "&amp;").replace("<", "&lt;").replace(CDATA_END, "]]&gt;"))
        .unescape(ENTITY, XmlParser::entity);
  }

  /** An entity that a DTD declares is text that is not known. */
  private static String entity(Matcher match) {
    String name = match.group(2);
    return match.group(1) == null
        ? ENTITIES.getOrDefault(name, "${&" + name + ";}")
        : Character.toString(Integer.parseInt(name, match.group(1).equals("#x") ? 16 : 10));
  }
}
