# Wrong answers by a writer who saw neither the rules nor any feedback. They are synthetic, and their
# causes are model-labelled. They are only to report on: never read them to write a rule.
tables:
  - - {question: "q11", find: "abs(2**5 - 2**11 - 2 ** 1 + 1), 5*13*31 + 7)", put: "abs(2**5 - 2**11 - 2 ** 1 + 1), 5*13*(31 + 7))", cause: "misplaced brackets add the 7 before multiplying"}
    - {question: "q21", find: "math.e ** math.pi - math.pi", put: "math.e ^ math.pi - math.pi", cause: "uses ^ for a power instead of **"}
    - {question: "q32", find: "farmers_markets.num_columns", put: "farmers_markets.num_columns()", cause: "calls the property num_columns as if it were a method"}
    - {question: "q35", find: "farmers_markets_locations.sort('y', descending=True)", put: "farmers_markets_locations.sort('x', descending=True)", cause: "sorts by longitude (x) instead of latitude (y)"}
    - {question: "q36", find: "where('city', are.equal_to(\"Berkeley\"))", put: "where('city', are.equal_to(Berkeley))", cause: "Berkeley has no quotes, so it is read as an undefined name"}
    - {question: "q41", find: "are.between(2010, 2016)", put: "are.between(2010, 2015)", cause: "between leaves out its upper end, so the films of 2015 are missing"}
    - {question: "q42", find: "num_in_20th_century / num_movies_in_dataset", put: "num_in_20th_century / num_in_21st_century", cause: "divides the 20th-century count by the 21st-century count instead of by all films"}
  - - {question: "q33", find: "select(\"MarketName\", \"city\", \"State\", \"y\", \"x\")", put: "select(\"MarketName\", \"City\", \"State\", \"y\", \"x\")", cause: "the column city is written with a capital, and no such column exists"}
arrays:
  - - {question: "q11", find: "'\"As a matter of fact, I have!\"'", put: "\"As a matter of fact, I have!\"", cause: "the double quotes only delimit the string, so they are missing from its text"}
    - {question: "q111", find: "new_word = 'hitchhiker'.replace('hi', 'ma')", put: "new_word = 'hitchhiker'\nnew_word.replace('hi', 'ma')", cause: "the result of replace is thrown away, so the word is unchanged"}
    - {question: "q121", find: "int(another_year) - int(one_year)", put: "int(another_year - one_year)", cause: "subtracts the strings before converting them to numbers"}
    - {question: "q131", find: "len(a_very_long_sentence)", put: "len(a_very_long_sentence.split())", cause: "counts words instead of characters"}
    - {question: "q211", find: "make_array(0, 1, -1, math.pi)", put: "make_array(0, 1, -1, 3.14)", cause: "types 3.14 instead of using math.pi"}
    - {question: "q213", find: "np.arange(0, 9999+99, 99)", put: "np.arange(0, 99, 9999+99)", cause: "the stop and the step of arange are swapped"}
    - {question: "q221", find: "population_amounts.item(23)", put: "population_amounts.item(1973)", cause: "uses the year itself as the index"}
    - {question: "q31", find: "\"Name\", top_10_movie_names, \"Rating\", top_10_movie_ratings", put: "\"Name\", \"top_10_movie_names\", \"Rating\", \"top_10_movie_ratings\"", cause: "the arrays' names are in quotes, so the table holds those names as text"}
    - {question: "q41", find: "are.above_or_equal_to(6*10**9)).column('Year').item(0)", put: "are.above_or_equal_to(6*10**9)).column('Population').item(0)", cause: "takes the population of that row instead of its year"}
    - {question: "q42", find: "are.above_or_equal_to(2000)", put: "are.above(2000)", cause: "films of the year 2000 itself are left out of the later group"}
    - {question: "q43", find: "imdb.with_column(\"Year Remainder\", imdb.column(\"Year\") % 2).where(\"Year Remainder\", are.equal_to(0)).num_rows", put: "sum(imdb.column(\"Year\") % 2)", cause: "adds up the remainders, which counts the odd years instead of the even ones"}
    - {question: "q511", find: "np.arange(0, 31*24*60*60, 60*60)", put: "np.arange(0, 31*24*60, 60)", cause: "the times are in minutes instead of seconds"}
    - {question: "q523", find: "sum(more_total_charges)", put: "sum(more_restaurant_bills)", cause: "adds up the bills without the tips"}
    - {question: "q524", find: "2 ** np.arange(30)", put: "np.arange(30) ** 2", cause: "base and exponent are swapped, giving squares instead of powers of 2"}
  - - {question: "q32", find: "imdb = Table.read_table('imdb.csv')", put: "imdb = Table.read_table('imdb')", cause: "the file name lacks its .csv ending"}
homework:
  - - {question: "q1_1", find: "make_array(-2, math.floor(12.6), 3, 5**math.ceil(5.3))", put: "[-2, math.floor(12.6), 3, 5**math.ceil(5.3)]", cause: "makes a list instead of an array"}
    - {question: "q1_3", find: "\", \".join(book_title_words)", put: "\",\".join(book_title_words)", cause: "the separator lacks the space after the comma"}
    - {question: "q2_2", find: "blank_c = 0", put: "blank_c = 1", cause: "gives the first element the index 1 instead of 0"}
    - {question: "q2_3", find: "142 - 1 # (or just 141)", put: "142", cause: "gives the length instead of the last index, which is one less"}
    - {question: "q2_4", find: "most_recent_birth_year = president_birth_years.item(len(president_birth_years)-1)", put: "most_recent_birth_year = president_birth_years.item(len(president_birth_years))", cause: "uses the length as an index, one past the last element"}
    - {question: "q2_5", find: "min(make_array(president_birth_years.item(0),", put: "min(make_array(president_birth_years.item(1),", cause: "takes index 1 for the first birth year"}
    - {question: "q3_1", find: "third_product = 424224242 * 157", put: "third_product = 42424242 * 157", cause: "a digit is dropped in copying the third number"}
    - {question: "q3_4", find: "np.round((max_temperatures - 32) * 5/9)", put: "(max_temperatures - 32) * 5/9", cause: "the temperatures are not rounded"}
    - {question: "q3_5", find: "(5/9) * (max_temperatures - min_temperatures)", put: "(max_temperatures - min_temperatures - 32) * 5/9", cause: "subtracts 32 from a difference of temperatures, where the offsets cancel"}
    - {question: "q4_1", find: "np.mean(waiting_times)", put: "(shortest + longest) / 2", cause: "averages only the shortest and longest times instead of all of them"}
    - {question: "q4_2", find: "abs(min((differences)))", put: "max(abs(differences))", cause: "finds the biggest change in either direction instead of the biggest decrease"}
    - {question: "q4_3", find: "faithful_with_eruption_nums.where(\"eruption number\", are.below(10)).column(\"waiting\")", put: "faithful_with_eruption_nums.take(np.arange(1, 10)).column(\"waiting\")", cause: "takes rows 1 to 9 instead of 0 to 8, so the first wait is skipped and the tenth included"}
    - {question: "q4_4", find: "np.average(abs(differences))", put: "abs(np.average(differences))", cause: "takes the absolute value after averaging, so rises and falls cancel"}
    - {question: "q5_1", find: "make_array(\"apple\", \"orange\", \"pineapple\")", put: "make_array(\"apples\", \"oranges\", \"pineapples\")", cause: "the fruit names are plural instead of singular"}
    - {question: "q5_3", find: "all_different = False", put: "all_different = \"False\"", cause: "gives the text False instead of the boolean"}
    - {question: "q5_6", find: "sum(sales.column(\"count sold\") * sales.column(\"price per fruit ($)\"))", put: "sum(sales.column(\"count sold\")) * sum(sales.column(\"price per fruit ($)\"))", cause: "multiplies the two totals instead of adding up count times price for each box"}
    - {question: "q5_7", find: "\"count\", inventory.column(\"count\") - sales.column(\"count sold\"))", put: "\"count\", sales.column(\"count sold\") - inventory.column(\"count\"))", cause: "subtracts the stock from the sales instead of the sales from the stock"}
  - - {question: "q1_2", find: "make_array(\"Eats\", \"Shoots\", \"and Leaves\")", put: "make_array(\"Eats, Shoots, and Leaves\")", cause: "makes one string instead of three"}
    - {question: "q3_2", find: "numbers = make_array(42, -4224, 424224242, 250)", put: "numbers = [42, -4224, 424224242, 250]", cause: "numbers is a list, so multiplying repeats it instead of scaling its elements"}
basics:
  - - {question: "Numbers", find: "y = (x - 5) ** 4", put: "y = x - 5 ** 4", cause: "without brackets only the 5 is raised to the fourth power"}
    - {question: "Strings", find: "% ('Python', 4)", put: "% ('Python', '4')", cause: "the 4 is text, where the %i placeholder needs a number"}
    - {question: "Lists (1)", find: "todo_list[-1][-1][-1] = 'REPLACED'", put: "todo_list[-1][-1][-1] == 'REPLACED'", cause: "compares with == instead of assigning, so the second element is not replaced"}
    - {question: "Lists (2)", find: "second_half = to_be_split[mid:]", put: "second_half = to_be_split[mid:-1]", cause: "the slice ends at -1, which leaves out the last element"}
    - {question: "Lists (4)", find: "my_list_2[2:6]", put: "my_list_2[5:11]", cause: "slices with the wanted values instead of their positions"}
    - {question: "Lists (5)", find: "some_letters[1::2]", put: "some_letters[1:2]", cause: "one colon is missing, so 2 is the slice's end instead of its step"}
    - {question: "Dictionaries (2)", find: "my_dict['another_dict'] = {'a': 1, 'b': 2}", put: "another_dict = {'a': 1, 'b': 2}", cause: "makes a separate variable instead of adding a key to my_dict"}
    - {question: "Functions (1)", find: "    return last_element", put: "    print(last_element)", cause: "prints the element instead of returning it"}
    - {question: "Functions (3)", find: "return in_list[1::2]", put: "return [value for value in in_list if value % 2 == 1]", cause: "keeps the odd values instead of the values at odd indices"}
    - {question: "Functions (4)", find: "return len(lst), lst[0], lst[-1]", put: "return lst[0], lst[-1], len(lst)", cause: "returns the three results in the wrong order, with the length last"}
    - {question: "Functions (5)", find: "return int(num + 0.5)", put: "return (num + 0.5) // 1", cause: "floor division of a float gives a float, where an int is asked for"}
    - {question: "Methods (1)", find: "grades.append(new[0])\ngrades.append(new[1])", put: "grades = grades.append(new[0])\ngrades = grades.append(new[1])", cause: "assigns the result of append, which is None, back to the list"}
    - {question: "Methods (2)", find: "' '.join(lots_of_typos.split('.')).replace('Pyton ', 'Python.').replace(' i ', ' I ')", put: "' '.join(lots_of_typos.split('.')).replace('Pyton ', 'Python.').replace('i', 'I')", cause: "capitalises every i instead of only the word i"}
    - {question: "Conditionals (if-statements)", find: "def juf(number=1):", put: "def juf(number):", cause: "the argument lacks its default of 1"}
    - {question: "For loops", find: "            list_to_return.append(value)", put: "            list_to_return.append(value)\n        return list_to_return", cause: "returns inside the loop, after looking at the first value only"}
    - {question: "Advanced for loops: list comprehensions (optional)", find: "[elem + '_check' if elem != 'B' else elem for elem in my_list]", put: "[elem + '_check' for elem in my_list if elem != 'B']", cause: "filters B out instead of keeping it unchanged"}
  - - {question: "Dictionaries (1)", find: "my_dict['rat'] = 'nasty'", put: "my_dict['nasty'] = 'rat'", cause: "the key and the value are swapped"}
ndarrays:
  - - {question: "Creating numpy arrays (1)", find: "vec = np.array([5, 3, 2, 8, 9])", put: "vec = np.array([[5, 3, 2, 8, 9]])", cause: "double brackets make a 2D array with one row instead of a 1D array"}
    - {question: "Creating numpy arrays (3)", find: "np.array([\n    [\n        [1, 2],\n        [3, 4]\n    ],\n    [\n        [5, 6],\n        [7, 8]\n    ]\n])", put: "np.arange(8).reshape((2, 2, 2))", cause: "arange starts at 0, so the numbers run from 0 to 7 instead of 1 to 8"}
    - {question: "Creating numpy arrays (4)", find: "np.zeros((2, 3, 5, 3, 7))", put: "np.zeros(2, 3, 5, 3, 7)", cause: "passes the dimensions as separate arguments instead of as one tuple"}
    - {question: "Creating numpy arrays (5)", find: "my_array2[i] = 1 / (i + 1)", put: "my_array2 = 1 / (i + 1)", cause: "overwrites the whole array with one number instead of filling position i"}
    - {question: "Multidimensional indexing (2)", find: "bp_data[:, :, 17, 1]", put: "bp_data[:, :, 18, 1]", cause: "uses index 18 for day 18, which is day 19"}
    - {question: "Multidimensional indexing (3)", find: "my_array[my_array ** 2 > 4]", put: "my_array ** 2 > 4", cause: "stores the boolean mask instead of the values that it selects"}
    - {question: "Data-types", find: "bool2int_array = bool_array.astype(int)", put: "bool2int_array = int(bool_array)", cause: "calls int on the whole array instead of using astype"}
    - {question: "Methods vs. functions (1)", find: "return arr.max() - arr.min()", put: "return arr.max - arr.min", cause: "max and min are not called, as their brackets are missing"}
    - {question: "Methods vs. functions (2)", find: "(arr.std() / np.sqrt(arr.size - 1))", put: "(arr.std() / np.sqrt(arr.size) - 1)", cause: "the minus 1 stands outside the square root instead of inside it"}
    - {question: "Numpy: array math (2)", find: "arr.max(axis=0) - arr.min(axis=0)", put: "arr.max(axis=1) - arr.min(axis=1)", cause: "uses the wrong axis, giving the range of each row instead of each column"}
    - {question: "Broadcasting", find: "(arr - arr.mean(axis=0)) / arr.std(axis=0)", put: "(arr - arr.mean()) / arr.std()", cause: "uses the mean and standard deviation of the whole array instead of each column's"}
  - - {question: "Multidimensional indexing (1)", find: "my_array[-1, -1] = 1.0", put: "my_array[3, 3] = 1.0", cause: "counts from 1, so index 3 is outside the 3 by 3 array"}
regression:
  - - {question: "compute_cost", find: "cost_sum = cost_sum + cost", put: "cost_sum = cost", cause: "overwrites the sum in each pass, so only the last example counts"}
    - {question: "compute_gradient", find: "dj_dw_i = (f_wb - y[i]) * x[i]", put: "dj_dw_i = f_wb - y[i] * x[i]", cause: "without brackets only y is multiplied by x, instead of the error"}
  - - {question: "compute_cost", find: "(1 / (2 * m)) * cost_sum", put: "(1 / 2 * m) * cost_sum", cause: "1 / 2 * m multiplies by m instead of dividing by it"}
frames:
  - - {question: "Dataframes", find: "usecols=['age', 'wm_score']", put: "columns=['age', 'wm_score']", cause: "read_csv has no option columns; it is called usecols"}
    - {question: "Boolean indexing", find: "df.loc[df.loc[:, 'condition'] == 'A', :]", put: "df.loc[df.loc[:, 'condition'] == 'A', ['participant_id']]", cause: "keeps only the participant_id column instead of whole rows"}
    - {question: "Dataframe operations", find: "df.loc[:, 'age'].std()", put: "df.loc[:, 'age'].values.std()", cause: "NumPy's std divides by n, where the pandas method divides by n - 1"}
    - {question: "Saving DataFrames", find: "sep='\\t', index=False)", put: "sep='\\t')", cause: "index=False is missing, so the index is saved as an extra column"}
    - {question: "Aggregation (advanced / optional)", find: "(df_stats.loc[:, 'std'] / np.sqrt(25))", put: "(df_stats.loc[:, 'std'] / np.sqrt(len(df_final)))", cause: "uses the size of the whole sample (100) instead of each group's (25)"}
  - - {question: "Indexing with iloc", find: "df.iloc[:3, 1:]", put: "df.iloc[:3, :-3]", cause: "the slice :-3 drops the last three columns instead of keeping them"}
  - - {question: "Indexing with loc", find: "df.loc[[1, 3], ['participant_id', 'condition']]", put: "df.loc[1:3, ['participant_id', 'condition']]", cause: "takes the slice from row 1 to row 3 instead of just those two rows"}
figures:
  - - {question: "The state-based approach (1)", find: "plt.plot(x, y, 'D--g')", put: "plt.plot(x, y, 'D-g')", cause: "a single dash draws a solid line instead of a dashed one"}
    - {question: "The state-based approach (2)", find: "plt.legend([\"sin(z)\", \"cos(z)\"])", put: "plt.legend([\"sin(z), cos(z)\"])", cause: "both labels are in one string, so the legend has one entry"}
    - {question: "Different plot functions", find: "plt.hist(random_unif, alpha=0.5, bins=10)\nplt.hist(random_norm, alpha=0.5, bins=10)", put: "plt.hist(random_unif, bins=10)\nplt.hist(random_norm, bins=10)", cause: "alpha is not set, so the histograms are not transparent"}
    - {question: "The object-oriented interface", find: "ax.set_xlabel('Time (days)', fontsize=15)\nax.set_ylabel('Price', fontsize=15)", put: "ax.xlabel('Time (days)', fontsize=15)\nax.ylabel('Price', fontsize=15)", cause: "uses pyplot's names xlabel and ylabel on an Axes, which has set_xlabel and set_ylabel"}
    - {question: "Subplots (optional)", find: "lower_right_ax = axes[1, 1]", put: "lower_right_ax = axes[1, 0]", cause: "takes the lower left Axes instead of the lower right"}
elections:
  - - {question: "q1a", find: "[2, 3, 1, 4]", put: "[\"2\", \"3\", \"1\", \"4\"]", cause: "the ranks are text instead of integers"}
    - {question: "q6a", find: ".agg(max)", put: ".first()", cause: "takes each party's first result in the table instead of its highest"}
    - {question: "q6c", find: "(x[\"%\"] > 1.0).any()", put: "(x[\"%\"] > 1.0).all()", cause: "requires a party to pass 1% in every election instead of in any"}
    - {question: "q7", find: ".str.split(\" \").map(lambda x:x[0])", put: ".str.split(\" \")[0]", cause: "[0] takes the first row of the Series instead of the first word of each name"}
  - - {question: "q1b", find: "fruit_info.loc[:, \"rank2\"] = fruit_info[\"rank1\"]", put: "fruit_info.loc[:, \"rank2\"] = \"rank1\"", cause: "fills the column with the text rank1 instead of that column's values"}
    - {question: "q6b", find: "elections[elections[\"%\"] >= 10.0].sort_values(by=\"%\", ascending=False)", put: "elections[elections[\"%\"] >= 10.0].sort_values(by=\"%\")", cause: "sorts in ascending order, so each party's worst result is kept instead of its best"}
  - - {question: "q2", find: "fruit_info.drop([\"rank1\", \"rank2\"], axis=1)", put: "fruit_info.drop([\"rank1\", \"rank2\"], axis=1, inplace=True)", cause: "with inplace=True, drop changes fruit_info and returns None"}
calls:
  - - {question: "q1", find: "            .unique()\n", put: "", cause: "unique is missing, so each offence is listed once for every call"}
    - {question: "q2b", find: ".apply(lambda x:int(x[0]))", put: ".str[0]", cause: "the hour stays text, as it is not converted to int"}
  - - {question: "q2a", find: "day_indices = range(7)", put: "day_indices = range(1, 8)", cause: "numbers the days from 1, so day 0 is not in the dictionary"}
  - - {question: "q2c", find: "(calls\n    .sort_values(by=\"Hour\")\n    .groupby(\"Hour\")\n    .size()\n    )", put: "calls[\"Hour\"].value_counts()", cause: "value_counts orders by count instead of by hour, so the counts are plotted against the wrong hours"}
    - {question: "q3a", find: ".rename(columns={0:\"Lat\", 1:\"Lon\"})", put: ".rename({0:\"Lat\", 1:\"Lon\"})", cause: "without columns=, rename relabels the rows instead of the columns"}
  - - {question: "q3b", find: "calls = pd.merge(left=calls,", put: "pd.merge(left=calls,", cause: "the merged table is not assigned, so calls is unchanged"}
  - - {question: "q3c", find: "calls[(calls[\"BLKADDR\"].isna())]", put: "calls[calls[\"BLKADDR\"] == np.nan]", cause: "compares with == np.nan, which is never true, instead of using isna"}
