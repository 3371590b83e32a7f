<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Sizes are in half points, and lengths in twentieths of a point. #}
{% macro style(id, name, size=20, before=0, after=60, align="both", font="") %}
<w:style w:type="paragraph" w:styleId="{{ id }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:qFormat/>
<w:pPr>{{ caller() }}<w:spacing w:before="{{ before }}" w:after="{{ after }}"/><w:jc w:val="{{ align }}"/></w:pPr>
<w:rPr>{{ font|safe }}<w:sz w:val="{{ size }}"/></w:rPr></w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults><w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>
<w:sz w:val="20"/><w:lang w:val="{{ say('document.locale') }}"/>
</w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/></w:pPr></w:style>
{% call style("BodyText", "Body Text") %}{% endcall %}
{% call style("FirstParagraph", "First Paragraph") %}{% endcall %}
{% call style("Compact", "Compact", after=30, align="left") %}{% endcall %}
{% call style("BlockText", "Block Text", font="<w:i/>") %}{% endcall %}
{% call style("Title", "Title", 34, after=120, align="center", font="<w:b/>") %}<w:suppressAutoHyphens/>{% endcall %}
{% call style("Author", "Author", 22, after=40, align="center") %}<w:suppressAutoHyphens/>{% endcall %}
{% call style("Date", "Date", after=80, align="center", font="<w:i/>") %}<w:pBdr><w:bottom w:val="single" w:sz="4" w:space="6" w:color="000000"/></w:pBdr>{% endcall %}
{% call style("SectionEnd", "Section End", 8, after=0) %}{% endcall %}
{% call style("Heading1", "heading 1", 23, 160, align="left", font="<w:b/>") %}<w:keepNext/>{% endcall %}
{% call style("Heading2", "heading 2", 20, 100, 40, "left", "<w:b/>") %}<w:keepNext/>{% endcall %}
{% call style("Heading3", "heading 3", 20, 100, 40, "left", "<w:i/>") %}<w:keepNext/>{% endcall %}
{% call style("Equation", "Equation", before=40, after=80, align="left") %}<w:tabs><w:tab w:val="center" w:pos="{{ width // 2 - 180 }}"/><w:tab w:val="right" w:pos="{{ width }}"/></w:tabs>{% endcall %}
{% call style("Figure", "Figure", before=100, after=40, align="center") %}<w:keepNext/>{% endcall %}
{% call style("ImageCaption", "Image Caption", 18, after=120) %}<w:keepLines/>{% endcall %}
{% call style("TableCaption", "Table Caption", 18, 100) %}<w:keepNext/><w:keepLines/>{% endcall %}
{% call style("TableText", "Table Text", 18, 10, 10, "left") %}<w:keepNext/>{% endcall %}
{% call style("SourceCode", "Source Code", 16, 60, align="left") %}{% endcall %}
{% call style("Prompt", "Prompt", 18, 80, 100, "left", '<w:i/><w:color w:val="1F3A56"/>') %}<w:keepLines/><w:pBdr><w:left w:val="single" w:sz="12" w:space="3" w:color="1F4E79"/></w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="F1F4F8"/>{% endcall %}
<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/></w:style>
<w:style w:type="character" w:styleId="VerbatimChar"><w:name w:val="Verbatim Char"/><w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/><w:sz w:val="17"/></w:rPr></w:style>
<w:style w:type="table" w:default="1" w:styleId="Table"><w:name w:val="Table"/>
<w:tblPr>
<w:tblBorders><w:top w:val="single" w:sz="8" w:space="0" w:color="000000"/><w:bottom w:val="single" w:sz="8" w:space="0" w:color="000000"/></w:tblBorders>
<w:tblCellMar><w:left w:w="40" w:type="dxa"/><w:right w:w="40" w:type="dxa"/></w:tblCellMar>
</w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="4" w:space="0" w:color="000000"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr></w:tblStylePr>
</w:style>
</w:styles>
