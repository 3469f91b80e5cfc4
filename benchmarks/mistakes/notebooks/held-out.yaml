# Wrong answers to other questions than those of tuning.yaml, written before the rules for variables
# and tables, and apart from them. They are only to report on: never read them to write a rule.
tables:
  - - {question: q11, find: 5*13*31 + 7, put: 5*13*(31 + 7), cause: adds 7 before multiplying instead of after}
    - {question: q21, find: math.e ** math.pi - math.pi, put: math.e ** (math.pi - math.pi), cause: the subtraction is inside the exponent}
    - {question: q32, find: farmers_markets.num_columns, put: farmers_markets.num_rows, cause: counts rows instead of columns}
    - {question: q35, find: "sort('y', descending=True)", put: "sort('y')", cause: sorted in ascending order}
    - {question: q41, find: "between(2010, 2016)", put: "between(2010, 2015)", cause: "between leaves out its end, so the films of 2015 are missing"}
    - {question: q42, find: are.below(2000), put: are.below_or_equal_to(2000), cause: the year 2000 is counted in the 20th century too}
  - - {question: q32, find: farmers_markets.num_columns, put: farmers_markets.num_columns(), cause: calls an attribute that is a number}
    - {question: q35, find: "sort('y', descending=True)", put: "sort('x', descending=True)", cause: sorted by longitude instead of latitude}
    - {question: q41, find: ".select('Title', 'Rating')", put: "", cause: all columns are kept instead of Title and Rating}
    - {question: q42, find: num_in_21st_century / num_movies_in_dataset, put: num_in_21st_century / num_in_20th_century, cause: divides by the other group instead of the total}
  - - {question: q33, find: '"city", "State", "y"', put: '"State", "y"', cause: the column city is missing}
arrays:
  - - {question: q11, find: "'\"As a matter of fact, I have!\"'", put: "'As a matter of fact, I have!'", cause: the quotation marks are missing from the text}
    - {question: q121, find: int(another_year) - int(one_year), put: int(another_year - one_year), cause: subtracts the strings before converting them}
    - {question: q211, find: "-1, math.pi)", put: "-1, 3.14)", cause: uses 3.14 for pi}
    - {question: q212, find: 'make_array("Hello", ",", " ", "world", "!")', put: '["Hello", ",", " ", "world", "!"]', cause: a list instead of an array}
    - {question: q221, find: item(23), put: item(24), cause: "the index is one too high, which is 1974"}
    - {question: q31, find: '"Name", top_10_movie_names, "Rating", top_10_movie_ratings', put: '"Name", top_10_movie_ratings, "Rating", top_10_movie_names', cause: the two columns' contents are swapped}
    - {question: q42, find: are.above_or_equal_to(2000), put: are.above(2000), cause: the films of 2000 are left out}
    - {question: q43, find: are.equal_to(0), put: are.equal_to(1), cause: counts odd years instead of even ones}
    - {question: q511, find: "31*24*60*60, 60*60", put: "31*24*60*60, 60", cause: the step is a minute instead of an hour}
    - {question: q523, find: sum(more_total_charges), put: sum(more_restaurant_bills), cause: adds up the bills without the tips}
    - {question: q524, find: 2 ** np.arange(30), put: np.arange(30) ** 2, cause: squares instead of powers of 2}
  - - {question: q42, find: "np.mean(imdb.where('Year', are.below(2000)).column('Rating'))", put: "np.mean(imdb.column('Rating'))", cause: averages all films instead of those before 2000}
    - {question: q43, find: are.equal_to(0)).num_rows, put: are.equal_to(0)), cause: gives the table instead of its number of rows}
    - {question: q522, find: 1.2 * more_restaurant_bills, put: 1.2 * restaurant_bills, cause: uses the earlier array of three bills}
    - {question: q524, find: np.arange(30), put: "np.arange(1, 31)", cause: the exponents start at 1 instead of 0}
homework:
  - - {question: q1_1, find: 5**math.ceil(5.3), put: 5*math.ceil(5.3), cause: multiplies instead of raising to a power}
    - {question: q1_3, find: '", ".join', put: '",".join', cause: the space after each comma is missing}
    - {question: q2_4, find: "most_recent_birth_year = president_birth_years.item(len(president_birth_years)-1)", put: "most_recent_birth_year = president_birth_years.item(len(president_birth_years))", cause: the index is one past the end}
    - {question: q3_4, find: (max_temperatures - 32) * 5/9, put: max_temperatures - 32 * 5/9, cause: "without brackets, only 32 is scaled"}
    - {question: q3_5, find: (5/9) * (max_temperatures - min_temperatures), put: (5/9) * (max_temperatures - min_temperatures - 32), cause: subtracts 32 from a difference}
    - {question: q4_1, find: np.mean(waiting_times), put: np.median(waiting_times), cause: the median instead of the mean}
    - {question: q4_2, find: abs(min((differences))), put: max(abs(differences)), cause: the biggest change instead of the biggest decrease}
    - {question: q4_4, find: np.average(abs(differences)), put: abs(np.average(differences)), cause: takes the absolute value after averaging instead of before}
    - {question: q5_6, find: 'sum(sales.column("count sold") * sales.column("price per fruit ($)"))', put: 'sum(sales.column("count sold")) * sum(sales.column("price per fruit ($)"))', cause: multiplies the sums instead of summing the products}
    - {question: q5_7, find: 'inventory.column("count") - sales.column("count sold")', put: 'sales.column("count sold") - inventory.column("count")', cause: the subtraction is the wrong way round}
  - - {question: q1_2, find: '"Eats", "Shoots", "and Leaves"', put: '"Eats", "Shoots", "and", "Leaves"', cause: the last string is split in two}
    - {question: q3_4, find: np.round((max_temperatures - 32) * 5/9), put: (max_temperatures - 32) * 5/9, cause: the temperatures are not rounded}
    - {question: q3_5, find: (5/9) * (max_temperatures - min_temperatures), put: max_temperatures - min_temperatures, cause: the ranges are left in Fahrenheit}
    - {question: q4_2, find: abs(min((differences))), put: min(differences), cause: the decrease is given as a negative number}
    - {question: q5_6, find: 'sum(sales.column("count sold") * sales.column("price per fruit ($)"))', put: 'sum(sales.column("count sold") * sales.column("price per fruit"))', cause: the price column's label is misspelt}
basics:
  - - {question: Numbers, find: (x - 5) ** 4, put: x - 5 ** 4, cause: "without brackets, only 5 is raised to the power"}
    - {question: Lists (1), find: "todo_list[2] = 'REPLACED'", put: "todo_list[2] == 'REPLACED'", cause: compares instead of assigning}
    - {question: Lists (2), find: len(to_be_split) // 2, put: len(to_be_split) / 2, cause: "/ gives a float, which cannot be an index"}
    - {question: Lists (4), find: "my_list_2[2:6]", put: "my_list_2[2:5]", cause: the slice ends one too early}
    - {question: Lists (5), find: "some_letters[1::2]", put: "some_letters[1:2]", cause: 2 is given as the end instead of the step}
    - {question: Functions (1), find: return last_element, put: print(last_element), cause: prints instead of returning}
    - {question: Functions (5), find: int(num + 0.5), put: int(num), cause: cuts off the fraction instead of rounding}
    - {question: Methods (2), find: "split('.')).replace('Pyton ', 'Python.').replace(' i ', ' I ')", put: "split('.')).replace('Pyton ', 'Python.').replace('i', 'I')", cause: every letter i is made a capital}
    - {question: For loops, find: "if value < 0:", put: "if value <= 0:", cause: zeros are included}
    - {question: "Advanced for loops: list comprehensions (optional)", find: "if elem != 'B' else elem for elem in my_list]", put: "for elem in my_list if elem != 'B']", cause: B is filtered out instead of being kept unchanged}
  - - {question: For loops, find: list_to_return.append(value), put: list_to_return = list_to_return.append(value), cause: "assigns the result of append, which is None"}
ndarrays:
  - - {question: Creating numpy arrays (1), find: "np.array([5, 3, 2, 8, 9])", put: "np.array([[5, 3, 2, 8, 9]])", cause: an extra pair of brackets makes it two-dimensional}
    - {question: Creating numpy arrays (4), find: "np.zeros((2, 3, 5, 3, 7))", put: "np.zeros(2, 3, 5, 3, 7)", cause: the shape is not passed as one tuple}
    - {question: Creating numpy arrays (5), find: "for i in range(8):", put: "for i in range(1, 8):", cause: the loop skips the first element}
    - {question: Multidimensional indexing (2), find: "17, 1]", put: "18, 1]", cause: day 18 is taken from index 18 instead of 17}
    - {question: Data-types, find: "bool2int_array = bool_array.astype(int)", put: "bool2int_array = int(bool_array)", cause: calls int on a whole array instead of astype}
    - {question: Methods vs. functions (1), find: arr.max() - arr.min(), put: arr.max - arr.min, cause: the methods are not called}
    - {question: Methods vs. functions (2), find: np.sqrt(arr.size - 1), put: np.sqrt(arr.size), cause: uses n instead of n - 1}
    - {question: "Numpy: array math (1)", find: (arr_A * arr_B) + 5, put: arr_A * (arr_B + 5), cause: adds 5 before multiplying instead of after}
    - {question: Broadcasting, find: arr - arr.mean(axis=0), put: arr - arr.mean(), cause: subtracts the overall mean instead of each column's}
  - - {question: Multidimensional indexing (2), find: "[:, :, 17, 1]", put: "[:, 17, :, 1]", cause: indexes the axis of hours instead of days}
    - {question: Methods vs. functions (2), find: (arr.mean() - h0), put: arr.mean(), cause: h0 is not subtracted}
    - {question: Broadcasting, find: arr.std(axis=0), put: arr.var(axis=0), cause: divides by the variance instead of the standard deviation}
regression:
  - - {question: compute_gradient, find: "(f_wb - y[i]) * x[i]", put: "f_wb - y[i] * x[i]", cause: "without brackets, only y is multiplied by x"}
  - - {question: compute_gradient, find: dj_db += dj_db_i, put: dj_db = dj_db_i, cause: overwrites the sum instead of adding to it}
  - - {question: compute_gradient, find: "return dj_dw, dj_db", put: "return dj_db, dj_dw", cause: the two results are returned in the wrong order}
frames:
  - - {question: Dataframes, find: ", usecols=['age', 'wm_score']", put: "", cause: all columns are read}
    - {question: Indexing with iloc, find: "df.iloc[:3, 1:]", put: "df.iloc[:2, 1:]", cause: the third row is missing}
    - {question: Dataframe operations, find: "df.loc[:, 'age'].std()", put: "np.std(df['age'])", cause: "uses np.std, though NumPy is not imported yet"}
    - {question: Saving DataFrames, find: ", index=False", put: "", cause: the index is saved as an extra column}
    - {question: Aggregation (advanced / optional), find: np.sqrt(25), put: np.sqrt(100), cause: uses the total size instead of each group's}
  - - {question: Indexing with iloc, find: "df.iloc[:3, 1:]", put: "df.iloc[:3, :3]", cause: takes the first three columns instead of the last three}
    - {question: Dataframe operations, find: "df.loc[:, 'age'].std()", put: "df.loc[:, 'age'].var()", cause: the variance instead of the standard deviation}
    - {question: Aggregation (advanced / optional), find: 'groupby("condition").mean()', put: 'groupby("condition").sum()', cause: sums instead of means}
  - - {question: Adding and removing rows and columns, find: "['sub-05', 23, 'B', 51, 'French']", put: "['sub-05', 23, 'B', 51]", cause: the new row has no nationality}
    - {question: Aggregation (advanced / optional), find: "df_stats.columns = ['mean']", put: "df_stats.rename(columns={'rt': 'mean'})", cause: the result of rename is thrown away}
figures:
  - - {question: The state-based approach (2), find: 'plt.legend(["sin(z)", "cos(z)"])', put: plt.legend, cause: legend is not called}
    - {question: Different plot functions, find: "plt.hist(random_norm, alpha=0.5, bins=10)", put: "plt.hist(random_norm, alpha=0.5, bins=20)", cause: one histogram has 20 bins instead of 10}
    - {question: The object-oriented interface, find: "ax.set_ylabel('Price', fontsize=15)", put: "ax.set_xlabel('Price', fontsize=15)", cause: "the x-axis is labelled twice, and the y-axis not at all"}
    - {question: Subplots (optional), find: "axes[1, 1]", put: "axes[1, 0]", cause: takes the lower left axes}
elections:
  - - {question: q1a, find: "[2, 3, 1, 4]", put: "['2', '3', '1', '4']", cause: the ranks are text instead of integers}
    - {question: q6a, find: .agg(max), put: .mean(), cause: each party's mean instead of its maximum}
    - {question: q6c, find: '["Year"] >= 1988', put: '["Year"] > 1988', cause: the rows of 1988 are missing}
    - {question: q7, find: "x:x[0]", put: "x:x[-1]", cause: takes the last name instead of the first}
  - - {question: q1b, find: '= fruit_info["rank1"]', put: '= "rank1"', cause: fills the column with the text rank1 instead of that column's values}
    - {question: q6a, find: "\n                                       .sort_values(ascending=False)", put: "\n                                       .sort_index()", cause: sorted by party instead of by result}
    - {question: q6c, find: "> 1.0).any()", put: "> 1.0).all()", cause: asks for 1% in every election instead of in any}
    - {question: q7, find: '.str.split(" ").map(lambda x:x[0])', put: '.str.split(" ")[0]', cause: "[0] takes the first row instead of each row's first word"}
  - - {question: q6a, find: 'only = elections[elections["%"] >=10.0]', put: 'only = elections[elections["%"] >=0.1]', cause: the threshold is 0.1 though the column holds percentages}
    - {question: q6c, find: ".groupby(\"Party\")\n        .filter(lambda x: (x[\"%\"] > 1.0).any())", put: ".query(\"`%` > 1.0\")", cause: filters single rows instead of whole parties}
    - {question: q7, find: 'elections_with_first_name["First Name"] =', put: 'elections_with_first_name["First name"] =', cause: the new column's name is misspelt}
calls:
  - - {question: q2a, find: day_indices = range(7), put: "day_indices = range(1, 8)", cause: "the days are numbered from 1, so 0 has no name"}
    - {question: q3a, find: "\n                    .rename(columns={0:\"Lat\", 1:\"Lon\"})", put: "", cause: the columns are not renamed}
  - - {question: q2c, find: "    .size()\n", put: "    .size()\n    .sort_values()\n", cause: the counts are in order of size instead of by hour}
    - {question: q3c, find: '["BLKADDR"].isna()', put: '["BLKADDR"] == np.nan', cause: "compares with NaN, which matches no row"}
  - - {question: q2c, find: "plt.plot(hours, num_calls.values)", put: "plt.plot(num_calls.values, hours)", cause: x and y are swapped}
    - {question: q3c, find: '["BLKADDR"].isna()', put: '["BLKADDR"].notna()', cause: keeps the rows that have an address}
  - - {question: q2a, find: '.map(lambda x:indices_to_days_dict[x])', put: '.astype(str)', cause: the numbers are made text instead of being mapped to names}
    - {question: q3b, find: calls = pd.merge(, put: pd.merge(, cause: the result of merge is thrown away}
