"""Made-up gradebook exports. Each lists One, Deux, and Absent, who hands in nothing."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (7001),Quiz (7002),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,5.00,(read only)
"One, Student",41001,0300001,sone001,A00,,4.00,80.00
"Deux, Étudiante",41002,0300002,edeux002,A00,3.00,5.00,100.00
"Absent, Ann",41003,0300003,aabs003,A00,12.00,,
"Student, Test",41999,,5f3a,A00,,,
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 71001","Student One",one@example.edu,"Submitted for grading",,20.00,Yes,\
"Thursday, 15 January 2026, 9:30 PM",-,"- See me"
"Participant 71002","Étudiante Deux",deux@example.edu,"Submitted for grading - 2 hours late",3.00,\
20.00,Yes,"Friday, 16 January 2026, 2:00 AM",-,
"Participant 71003","Ann Absent",ann@example.edu,"No submission",12.00,20.00,Yes,-,-,
"""
MOODLE_FR = """\
Identifiant,"Nom complet","Adresse de courriel",Statut,Note,"Note maximale",\
"La note peut être modifiée","Dernière modification (travail remis)",\
"Dernière modification (note)","Feedback par commentaires"
Participant71001,"Student One",one@example.edu,"Remis pour évaluation",,"20,00",Oui,\
"jeudi 15 janvier 2026, 21:30",-,"- See me"
Participant71002,"Étudiante Deux",deux@example.edu,"Remis pour évaluation - En retard de 2 heures",\
"3,00","20,00",Oui,"vendredi 16 janvier 2026, 02:00",-,
Participant71003,"Ann Absent",ann@example.edu,"Aucun travail remis","12,00","20,00",Oui,-,-,
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Email,\
Lab 1 Points Grade <Numeric MaxPoints:20 Weight:10>,Quiz Points Grade <Numeric MaxPoints:5>,\
End-of-Line Indicator
#0300001,#sone001,One,Student,one@example.edu,,4,#
#0300002,#edeux002,Deux,Étudiante,deux@example.edu,3,5,#
#0300003,#aabs003,Absent,Ann,ann@example.edu,12,,#
"""
# How each platform's download names the work of One, and of Deux.
ENTRIES = {
    "Canvas": ["onestudent_41001_9001_naive_mlp.py", "deuxétudiante_LATE_41002_9002_naive_mlp.py"],
    "Moodle": [
        "Student One_71001_assignsubmission_file/naive_mlp.py",
        "Étudiante Deux_71002_assignsubmission_file/naive_mlp.py",
    ],
    "Brightspace": [
        "51001-62001 - Student One - Jan 15, 2026 930 PM/naive_mlp.py",
        "51002-62001 - edeux002 Etudiante Deux - Jan 16, 2026 200 AM/naive_mlp.py",
    ],
}
