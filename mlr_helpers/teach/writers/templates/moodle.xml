{% from "teach/writers/templates/content.html" import count_marks %}
{% macro field(name, content) %}
<{{ name }} format="html">
{# Without CDATA, Moodle drops a space between two tags. The text's brackets are entities. #}
<text><![CDATA[{{ content.text | safe }}]]></text>
{% for file_name, data in content.files.items() %}
<file name="{{ file_name }}" path="/" encoding="base64">{{ data }}</file>
{% endfor %}
</{{ name }}>
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for item, versions in groups %}
{# Moodle sorts categories by name. In a path, a doubled slash is a slash within a name. #}
{% set name = "Q%0*d %s" | format([2, groups | length | string | length] | max, item.number, item.question.title) %}
<question type="category">
<category><text>$course$/top/{{ title | replace("/", "//") }}/{{ name | replace("/", "//") }} ({{ count_marks(item.question.marks) }})</text></category>
</question>
{% for version in versions %}
<question type="{{ version.type }}">
<name><text>{{ name }}, version {{ "%02d" | format(loop.index) }}</text></name>
{{ field("questiontext", version.text) }}
{{ field("generalfeedback", version.solution) }}
{% if version.type == "essay" %}
<defaultgrade>{{ item.question.marks }}</defaultgrade>
<responseformat>editor</responseformat>
{{ field("graderinfo", version.guidance) }}
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
