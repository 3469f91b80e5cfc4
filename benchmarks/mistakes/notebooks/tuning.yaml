# Wrong answers to real notebook courses, to develop diagnosis with. They are synthetic, and their
# causes are model-labelled. Under each course, one list is one notebook: its answers do not depend
# on each other. benchmarks/notebook_courses/wrong_answers.py says what the fields mean.
tables:
  - - {question: q211, find: math.floor(math.pi), put: math.ceil(math.pi), cause: rounds up instead of down}
    - {question: q34, find: '.drop("FMID", "updateTime")', put: '.drop("FMID")', cause: the column updateTime is not dropped}
    - {question: q36, find: '"Berkeley"', put: '"berkeley"', cause: "the city is in lower case, so no row matches"}
  - - {question: q34, find: '.drop("FMID"', put: '.select("FMID"', cause: keeps the two columns instead of dropping them}
arrays:
  - - {question: q111, find: ".replace('hi', 'ma')", put: ".replace('hit', 'mat')", cause: only the first `hi` is replaced}
    - {question: q213, find: 9999+99, put: "9999", cause: "arange stops before its end, so 9999 is missing"}
    - {question: q231, find: "np.round(population_amounts, -6)", put: "np.round(population_amounts, 6)", cause: rounds to 6 decimals instead of to millions}
    - {question: q41, find: ".column('Year').item(0)", put: ".column('Year')", cause: gives all the years instead of the first}
    - {question: q521, find: 1.2 * restaurant_bills, put: 0.2 * restaurant_bills, cause: gives the tips without the bills}
  - - {question: q41, find: 6*10**9, put: 6*10**6, cause: the threshold is 6 million instead of 6 billion}
homework:
  - - {question: q2_1, find: some_numbers.item(2), put: some_numbers.item(3), cause: counts from 1 and so takes the fourth element}
    - {question: q3_3, find: numbers * 1577, put: products * 1577, cause: multiplies the earlier products instead of the numbers}
    - {question: q4_3, find: are.below(10), put: are.below_or_equal_to(10), cause: the tenth eruption is included}
    - {question: q5_1, find: '"fruit name", make_array', put: '"fruit", make_array', cause: the first column has the wrong label}
    - {question: q5_5, find: 'sum(sales.column("count sold"))', put: 'len(sales.column("count sold"))', cause: counts the rows instead of adding them up}
  - - {question: q4_3, find: '.column("waiting")', put: '.select("waiting")', cause: "select gives a table, where an array is needed"}
basics:
  - - {question: Lists (3), find: "my_list[1:6]", put: "my_list[2:6]", cause: the slice starts one too late}
    - {question: Dictionaries (2), find: "{'a': 1, 'b': 2}", put: "{'a': '1', 'b': '2'}", cause: the values are text instead of numbers}
    - {question: Functions (4), find: "len(lst), lst[0]", put: "len(lst), lst[1]", cause: takes the second element for the first}
    - {question: Methods (1), find: "grades.append(new[0])\ngrades.append(new[1])", put: grades.append(new), cause: appends the whole list as one element}
ndarrays:
  - - {question: Creating numpy arrays (2), find: "[1, 2, 3]\n])", put: "[1, 2, 3]\n]).T", cause: the matrix is transposed}
    - {question: Numpy indexing, find: "my_array[1::2] =", put: "my_array[::2] =", cause: sets the even indices instead of the odd ones}
    - {question: Multidimensional indexing (3), find: "my_array[my_array ** 2 > 4]", put: "my_array ** 2 > 4", cause: gives the mask instead of the values that it selects}
    - {question: "Numpy: array math (2)", find: arr.max(axis=0) - arr.min(axis=0), put: arr.max(axis=1) - arr.min(axis=1), cause: works along rows instead of columns}
  - - {question: Multidimensional indexing (3), find: "** 2 > 4]", put: "** 2 >= 4]", cause: values whose square is exactly 4 are included}
regression:
  - - {question: compute_cost, find: (1 / (2 * m)), put: (1 / 2 * m), cause: "without brackets, it multiplies by m instead of dividing"}
frames:
  - - {question: Indexing with loc, find: "[[1, 3], ['participant_id'", put: "[[2, 3], ['participant_id'", cause: takes row 2 for the second row}
    - {question: Boolean indexing, find: "== 'A', :]", put: "== 'A', 'condition']", cause: keeps only one column of the matching rows}
  - - {question: Indexing with loc, find: "df.loc[[1, 3]", put: "df.iloc[[1, 3]", cause: iloc is given names of columns}
    - {question: Boolean indexing, find: "== 'A', :]", put: "!= 'A', :]", cause: keeps the rows of the other condition}
figures:
  - - {question: The state-based approach (1), find: "'D--g'", put: "'D-g'", cause: the line is solid instead of dashed}
elections:
  - - {question: q2, find: 'drop(["rank1", "rank2"], axis=1)', put: 'drop(["rank1", "rank2"])', cause: "without axis=1, drop looks for rows"}
    - {question: q6b, find: 'by="%", ascending=False', put: 'by="%"', cause: "sorted ascending, so each party's worst result is kept"}
  - - {question: q2, find: 'drop(["rank1", "rank2"], axis=1)', put: 'drop(["rank1"], axis=1)', cause: the column rank2 is not dropped}
    - {question: q6b, find: 'best_result.set_index("Party", inplace=True)', put: 'best_result.set_index("Party")', cause: the result of set_index is thrown away}
  - - {question: q6b, find: '(elections[elections["%"] >= 10.0].sort_values', put: (elections.sort_values, cause: parties under 10% are not filtered out}
  - - {question: q6b, find: "drop_duplicates(['Party'], keep='first')", put: "drop_duplicates()", cause: "duplicates are not dropped by party, so parties are repeated"}
calls:
  - - {question: q1, find: ".unique()", put: "", cause: the offences are repeated}
    - {question: q2b, find: "int(x[0])", put: "x[0]", cause: the hours stay text}
  - - {question: q1, find: '.loc[calls["CVLEGEND"] == "LARCENY"', put: '.loc[calls["CVLEGEND"].str.contains("LARCENY")', cause: other kinds of larceny match too}
