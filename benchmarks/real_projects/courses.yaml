# Public course projects. A path starts with OWNER/REPOSITORY in the folder of checkouts, or with
# OWNER/REPOSITORY@BRANCH, where a slash in the branch is a hyphen. One that starts with
# `solutions:` is in the folder of solutions, which you write yourself for courses that publish none.
#
# solved     copied in order, to make the instructor's solved project; `FROM -> TO` gives a place
# without    files that are then taken out of it
# student    the files that students write; the import is not told, unless `options` does so
# starter    the project as students get it; with none, the import writes stubs
# libraries  files that the course gives out, and that have lines in common with the solution
# options    of `statgrade import project`
# tool       the course's own, as a `run_` function of own_tools.py, which gets `arguments`
# copies     students' public copies
# by_chance  tests whose score is random, and so is not compared

- name: hello
  shape: pytest
  solved: [education/autograding-example-python, "solutions:hello"]
  starter: education/autograding-example-python
  student: [hello.py]
  tool: pytest

- name: jar
  shape: check50, which runs pytest
  solved: [cs50/problems@2022-python/jar -> checks, "solutions:jar"]
  student: [jar.py, test_jar.py]
  tool: check50
  arguments: [checks]

- name: coke
  shape: check50, with prompts
  solved: [cs50/problems@2022-python/coke -> checks, "solutions:coke"]
  student: [coke.py]
  tool: check50
  arguments: [checks]

- name: calculator
  shape: Gradescope, seven files
  solved:
    - gradescope/autograder_samples/python/src
    - gradescope/autograder_samples/python/src/solution
  student: [calculator.py]
  tool: gradescope
  arguments: [tests]
  copies:
    - gradescope/autograder_samples/python/src/incomplete_1
    - gradescope/autograder_samples/python/src/incorrect_1
    - gradescope/autograder_samples/python/src/incorrect_2
    - gradescope/autograder_samples/python/src/incorrect_3
  by_chance: ["test_partial.py::TestPartialCredit::test_partial"]

- name: ps3
  shape: tests that only print
  solved: [lcsm29/MIT6.0001/ps3]
  student: [ps3.py]
  tool: printing_script
  arguments: [test_ps3.py, 'SUCCESS: (\w+)']

- name: ps5
  shape: unittest, `import *`
  solved: [lcsm29/MIT6.0001/ps5]
  student: [ps5.py]
  options: [--student, ps5.py]
  tool: unittest
  arguments: [., ps5_test.py]

- name: hw2
  shape: Gradescope; tests import the solution
  solved:
    - pnngocdoan/autograder_SUA/Week 1/hw2
    - pnngocdoan/autograder_SUA/Week 1/hw2/solution/hw2.py
  student: [hw2.py]
  tool: gradescope
  arguments: [tests]

- name: minitorch
  shape: a package, Hypothesis
  solved: [minitorch/minitorch-module-0-Velkymoss]
  student: [minitorch/operators.py, minitorch/module.py]
  options: [--student, minitorch/operators.py, --student, minitorch/module.py, --tests, tests]
  tool: pytest
  copies:
    - minitorch/Module-0
    - minitorch/minitorch-module-0-WillMatthews
    - minitorch/minitorch-module-0-dveni

- name: cs336
  shape: PyTorch, relative imports
  # In solutions: an empty cs336_basics/__init__.py, since this one asks for its installed version.
  solved: [DhyeyMavani2003/stanford-cs336-assignment1-basics-solution, "solutions:cs336"]
  # The first downloads a vocabulary, and the others need files of 5 MB or more.
  without: [tests/test_tokenizer.py, tests/test_model.py, tests/test_train_bpe.py]
  student: [cs336_basics/nn_utils.py, tests/adapters.py]
  options: [--student, cs336_basics, --student, tests/adapters.py]
  tool: pytest

- name: sentiment
  shape: unittest in `grader.py`, alarms
  # In solutions: src/grader.py with word features in test 1b-2 again, where this student changed it.
  solved: [jaredgrinberg/XCS221_Intro_To_AI/XCS221-A1-master, "solutions:sentiment"]
  student: [src/submission.py]
  options: [--student, src/submission.py]
  tool: unittest
  arguments: [., grader.py, src]

- name: pacman
  shape: its own runner, under pytest
  # In solutions: test_autograder.py, whose six tests each run one case with `autograder.py -t`.
  solved: [Murf-y/Pacman-Search-Evalution, "solutions:pacman"]
  student: [search.py, searchAgents.py]
  options: [--student, search.py, --student, searchAgents.py, --tests, test_autograder.py]
  tool: pytest
  arguments: [test_autograder.py]
  libraries: [game.py, ghostAgents.py, util.py]

- name: hw02
  shape: doctests
  solved: [PKUFlyingPig/CS61A/hws/hw02]
  student: [hw02.py]
  tool: doctest
  arguments: [hw02]

- name: day13
  shape: "`autograding.json`"
  solved: [50-Days-of-Python/day-13-TejaswiniTaninki, "solutions:day13"]
  starter: 50-Days-of-Python/day-13-TejaswiniTaninki
  student: [main.py]
  tool: classroom

- name: viewing_party
  shape: a package, five test files
  solved: [AdaAnswers/viewing-party]
  starter: AdaGold/viewing-party
  student: [viewing_party/party.py]
  tool: pytest
  copies: [Bipentium25/viewing-party, DanaMJZ/viewing-party]

- name: cash_register
  shape: "`lib/`, `pytest.ini`, `conftest.py`"
  solved: [learn-co-curriculum/python-p3-oo-cash-register-lab@solution]
  starter: learn-co-curriculum/python-p3-oo-cash-register-lab
  student: [lib/cash_register.py]
  tool: pytest
  copies:
    - 1Wambugu/python-p3-oo-cash-register-lab
    - 23justin/python-p3-oo-cash-register-lab
    - 3Tyra/python-p3-oo-cash-register-lab

- name: car_wash
  shape: cases made of the student's classes
  solved: [mate-academy/py-car-wash-station, Anmonnn/py-car-wash-station/app -> app]
  starter: mate-academy/py-car-wash-station
  student: [app/main.py]
  tool: pytest

- name: sorting
  shape: two folders under `src/`
  solved:
    - bloominstituteoftechnology/cs-module-project-iterative-sorting
    - Amybarba/cs-module-project-iterative-sorting/src/iterative_sorting/iterative_sorting.py -> src/iterative_sorting
    - BrokenShell/cs-module-project-iterative-sorting/src/searching/searching.py -> src/searching
  starter: bloominstituteoftechnology/cs-module-project-iterative-sorting
  student: [src/searching/searching.py, src/iterative_sorting/iterative_sorting.py]
  tool: pytest
  copies:
    - Amybarba/cs-module-project-iterative-sorting
    - Bishibop/cs-module-project-iterative-sorting
    - BrokenShell/cs-module-project-iterative-sorting

- name: course_grading
  shape: TestMyCode; a script that reads files
  solved: [Athooh/mooc-programming-23/part06-04_course_grading_part_1]
  student: [src/course_grading_part_1.py]
  options: [--student, src/course_grading_part_1.py]
  tool: unittest
  copies:
    - Arraymanios/mooc-programming-23/part06-04_course_grading_part_1
    - Vansalot/mooc-programming-23/part06-04_course_grading_part_1

- name: rna
  shape: a program, run by the shell
  solved:
    - kyclark/biofx_python/02_rna
    - kyclark/biofx_python/02_rna/solution1_str_replace.py -> rna.py
  student: [rna.py]
  options: [--student, rna.py]
  tool: pytest

- name: pa2
  shape: Gradescope; work in `solution/`
  solved: [HaileyHL/gradescope-python-autograder-template/pa2]
  student:
    - solution/count_exact_match.py
    - solution/dining_hall_menus.py
    - solution/validate_email.py
  tool: gradescope
  arguments: [.]

- name: loops
  shape: "`autograding.json`, shell pipes"
  solved: [1DS-TB/la-o-de-repeti-o-JoaoBelai]
  student: [exercicio1.py, exercicio2.py, exercicio3.py, exercicio4.py, exercicio5.py,
            exercicio6.py, exercicio7.py, exercicio8.py, exercicio9.py, exercicio10.py]
  tool: classroom
  copies:
    - 1DS-TB/la-o-de-repeti-o-EnzoPrevitale
    - 1DS-TB/la-o-de-repeti-o-trizDamacena

- name: word_ladder
  shape: pytest, a file of data
  solved: [mikeizbicki/word_ladder, "solutions:word_ladder"]
  starter: mikeizbicki/word_ladder
  student: [word_ladder.py]
  tool: pytest
