# How each platform names the entries of its download. docs/platforms.md says what is confirmed.
#
# patterns: tried in order on each entry's whole name. Their groups:
#   name, id    who it is from         date  when it was handed in
#   attachment  grows with each file   late  the platform's own mark
#   file        the student's own name for the file, where the entry is not a folder
# ignore: the platform's own files

Gradescope:
  patterns: ['submission_(?P<id>\d+)']
  ignore: [submission_metadata.yml, submission_metadata.csv]

Moodle:
  patterns:
    # The default group has no number.
    - '(?P<name>.+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(?P<joint>_)?(?P<file>.*)'

Brightspace:
  patterns:
    - '(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<date>((?! - ).)*\d{4}((?! - ).)*)( - (?P<file>.+))?'
    - '(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<date>.*?)( - (?P<file>.+))?'
  ignore: [index.html]

Blackboard:
  patterns:
    - '.+_(?P<id>(?P<name>[^_]+))_(attempt|tentative)_(?P<date>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)'

Canvas:
  patterns:
    - '(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})_((?P<attachment>\d+)_)?(?P<file>.+)'
    # A group's name may end in a short number, so long ids are tried first.
    - '(?P<name>[^\WA-Z]+?)(?P<late>_LATE|_late)?_(?P<id>\d{4,})_(?P<attachment>\d{4,})_(?P<file>.+)'
    - '(?P<name>[^\WA-Z]+?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<attachment>\d{3,})_(?P<file>.+)'
    - '(?P<name>[^\WA-Z]+?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<file>(text|link)\.html)'
