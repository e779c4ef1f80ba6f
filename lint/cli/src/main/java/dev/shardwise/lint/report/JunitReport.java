package dev.shardwise.lint.report;

import com.ctc.wstx.stax.WstxOutputFactory;
import dev.shardwise.lint.check.Finding;
import dev.shardwise.lint.text.Place;
import java.io.IOException;
import java.io.Writer;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** JUnit XML: a test for each finding, which fails if the finding fails the run. */
final class JunitReport {
  private final XMLStreamWriter xml;

  private JunitReport(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static void write(Report report, Writer out) throws IOException {
    try {
      new JunitReport(new WstxOutputFactory().createXMLStreamWriter(out)).suite(report);
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
    out.write("\n");
  }

  private void suite(Report report) throws XMLStreamException {
    int tests = report.findings().size() + report.problems().size();
    xml.writeStartDocument("UTF-8", "1.0");
    open(0, "testsuites");
    open(1, "testsuite");
    attribute("name", "shardwise");
    attribute("tests", Math.max(1, tests));
    attribute("failures", report.findings().stream().filter(report::fails).count());
    attribute("errors", report.problems().size());
    for (Finding finding : report.findings()) {
      Place place = finding.place();
      openCase(
          place.file().name(), finding.rule().id() + " at " + place.line() + ":" + place.column());
      open(3, report.fails(finding) ? "failure" : "system-out");
      if (report.fails(finding)) {
        attribute("type", finding.rule().id());
        attribute("message", finding.message());
      }
      closeCase(place + ": " + Words.describe(finding));
    }
    for (String problem : report.problems()) {
      openCase("shardwise", problem);
      open(3, "error");
      attribute("message", problem);
      closeCase(problem);
    }
    if (tests == 0) {
      openCase("shardwise", "lint"); // Some CI servers fail a report that has no test.
      xml.writeEndElement();
    }
    close(1);
    close(0);
    xml.flush();
  }

  private void openCase(String className, String name) throws XMLStreamException {
    open(2, "testcase");
    attribute("classname", className);
    attribute("name", name);
  }

  private void closeCase(String text) throws XMLStreamException {
    xml.writeCharacters(Words.printable(text));
    xml.writeEndElement();
    close(2);
  }

  private void open(int depth, String name) throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeStartElement(name);
  }

  private void close(int depth) throws XMLStreamException {
    xml.writeCharacters("\n" + "  ".repeat(depth));
    xml.writeEndElement();
  }

  private void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, Words.printable(value.toString()));
  }
}
