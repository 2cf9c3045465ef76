<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ quiz.assignment.title }}</title>
<description>&lt;p&gt;Each question has its own numbers. Round only at the last step, and type decimals, not fractions.&lt;/p&gt;</description>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>keep_highest</scoring_policy>
<quiz_type>assignment</quiz_type>
<points_possible>{{ quiz.assignment.max_score }}</points_possible>
<show_correct_answers>{{ "true" if quiz.has_feedback else "false" }}</show_correct_answers>
<allowed_attempts>1</allowed_attempts>
<available>false</available>
</quiz>
