{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{% endmacro %}
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro feedback(ident, html) %}
{% if html and quiz.has_feedback %}<itemfeedback ident="{{ ident }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endif %}
{% endmacro %}
{# Shows the feedback `ident` for the option `option`, or for any answer. #}
{% macro feedback_condition(ident, html, option=none) %}
{% if html and quiz.has_feedback %}
<respcondition continue="Yes">
<conditionvar>{% if option %}<varequal respident="response1">{{ option }}</varequal>{% else %}<other/>{% endif %}</conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="{{ ident }}"/>
</respcondition>
{% endif %}
{% endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ quiz.assignment.title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for first, versions in groups %}
{% set name = "Q%d %s" | format(first.number, first.question.title) %}
<section ident="{{ id }}_{{ first.number }}" title="{{ name }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>{{ first.question.marks }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in versions %}
<item ident="{{ id }}_{{ first.number }}_{{ loop.index }}" title="{{ name }}, version {{ loop.index }}">
<itemmetadata><qtimetadata>
{{ field("question_type", item.type) }}{{ field("points_possible", first.question.marks) }}
</qtimetadata></itemmetadata>
<presentation>
{{ material("<div>" ~ item.text ~ "</div>") }}
{% if item.options %}
{# Canvas classifies feedback by the words in its ident, so an option's ident is a number. #}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for html, _ in item.options %}
<response_label ident="{{ 1000 + loop.index }}">{{ material(html) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% else %}
<response_str ident="response1" rcardinality="Single">
<render_fib{% if "bounds" in item %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib>
</response_str>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{{ feedback_condition("general_fb", item.solution) }}
{% for _, hint in item.options %}
{{ feedback_condition((1000 + loop.index) ~ "_fb", hint, 1000 + loop.index) }}
{% endfor %}
<respcondition continue="No">
<conditionvar>
{% if "bounds" in item %}
<vargte respident="response1">{{ item.bounds[0] }}</vargte>
<varlte respident="response1">{{ item.bounds[1] }}</varlte>
{% elif "texts" in item %}
{% for text in item.texts %}<varequal respident="response1">{{ text }}</varequal>{% endfor %}
{% elif item.options %}
{% for _, hint in item.options %}{% if not hint %}<varequal respident="response1">{{ 1000 + loop.index }}</varequal>{% endif %}{% endfor %}
{% else %}
<other/>
{% endif %}
</conditionvar>
{% if item.type != "essay_question" %}<setvar action="Set" varname="SCORE">100</setvar>{% endif %}
</respcondition>
{{ feedback_condition("general_incorrect_fb", item.hints) }}
</resprocessing>
{{ feedback("general_fb", item.solution) }}
{{ feedback("general_incorrect_fb", item.hints) }}
{% for _, hint in item.options %}{{ feedback((1000 + loop.index) ~ "_fb", hint) }}{% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
