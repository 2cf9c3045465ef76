<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ id }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ id }}" type="imsqti_xmlv1p2">
<file href="{{ paths.quiz }}"/>
<dependency identifierref="{{ id }}_settings"/>
</resource>
<resource identifier="{{ id }}_settings" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ paths.settings }}">
<file href="{{ paths.settings }}"/>
</resource>
{% for path in files %}
<resource identifier="{{ id }}_file{{ loop.index }}" type="webcontent" href="{{ path }}"><file href="{{ path }}"/></resource>
{% endfor %}
</resources>
</manifest>
