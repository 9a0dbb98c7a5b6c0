# How each platform names the entries of its download. docs/teaching-assistant.md says which
# of these are confirmed.
#
# patterns: tried in order on each entry's whole name. Their groups:
#   name, id  who it is from         date   when it was handed in
#   file      the student's own name for the file, where the entry is not a folder
#   order     grows with each upload
# columns: added to grades.csv, for the platform's import to match on
# ignore: the platform's own files
# metadata: a file that says who each entry is from
# copy_suffix: what the platform adds to the name of a file that is handed in again

Gradescope:
  patterns: ['submission_(?P<id>\d+)']
  metadata: submission_metadata.yml
  ignore: [submission_metadata.yml, submission_metadata.csv]

Moodle:
  patterns: ['(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)']
  columns: {Identifier: "Participant {id}"}

Brightspace:
  patterns:
    - '(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<date>((?! - ).)*\d{4}((?! - ).)*)( - (?P<file>.+))?'
    - '(?P<id>\d+-\d+) - (?P<name>.+?) - (?P<date>.*?)( - (?P<file>.+))?'
  ignore: [index.html]

Canvas:
  patterns:
    - '(?P<name>anon)(_LATE)?_(?P<id>[A-Za-z0-9]{5})_((?P<order>\d+)_)?(?P<file>.+)'
    - '(?P<name>\w+?)(_LATE|_late)?_(?P<id>\d{4,})_(?P<order>\d{4,})_(?P<file>.+)'
    - '(?P<name>\w+?)(_LATE|_late)?_(?P<id>\d+)_(?P<order>\d{3,})_(?P<file>.+)'
    - '(?P<name>\w+?)(_LATE|_late)?_(?P<id>\d+)_(?P<file>(text|link)\.html)'
  columns: {ID: "{id}"}
  copy_suffix: '-\d+(?=\.\w+$)'
