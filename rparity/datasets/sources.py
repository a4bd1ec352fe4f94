"""What each bundled data set holds, and whose it is."""

_STATLIB = "the StatLib archive at Carnegie Mellon University"
_SIMULATED = "simulated for the book"

# Name: (subject, source).
FROM_R = {
    "airquality": (
        "Daily ozone and weather in New York, May to September 1973",
        "New York State Department of Conservation and the National Weather Service",
    ),
    "anscombe": (
        "Anscombe's four data sets with one regression line",
        "Tufte (1989), The Visual Display of Quantitative Information",
    ),
    "attitude": (
        "A survey of clerical staff in 30 departments",
        "Chatterjee and Price (1977), Regression Analysis by Example",
    ),
    "cars": ("Stopping distance of cars by speed", "Ezekiel (1930), Methods of Correlation Analysis"),
    "chickwts": ("Weight of chicks on six feeds", "Biometrika 35 (1948), 214, anonymous"),
    "esoph": (
        "Oesophageal cancer cases and controls by age, alcohol and tobacco",
        "Breslow and Day (1980), Statistical Methods in Cancer Research, volume 1",
    ),
    "faithful": ("Eruptions of the Old Faithful geyser and the waits between them", "W. Härdle"),
    "infert": (
        "A matched case-control study of infertility after abortion",
        "Trichopoulos and others (1976), British Journal of Obstetrics and Gynaecology 83, 645-650",
    ),
    "InsectSprays": ("Insect counts under six sprays", "Beall (1942), Biometrika 29, 243-262"),
    "iris": (
        "Sepals and petals of three iris species",
        "Edgar Anderson's measurements, in Fisher (1936), Annals of Eugenics 7, 179-188",
    ),
    "LifeCycleSavings": (
        "Savings, age structure and income in 50 countries",
        "Sterling (1977), by way of Belsley, Kuh and Welsch (1980), Regression Diagnostics",
    ),
    "longley": (
        "Collinear series from the US economy, 1947 to 1962",
        "Longley (1967), Journal of the American Statistical Association 62, 819-841",
    ),
    "mtcars": (
        "Fuel use and design of 32 cars tested by Motor Trend",
        "Henderson and Velleman (1981), Biometrics 37, 391-411",
    ),
    "npk": ("Pea yields in a blocked factorial trial of fertilisers", "an Imperial College M.Sc. exercise"),
    "PlantGrowth": (
        "Dry weight of plants under a control and two treatments",
        "Dobson (1983), An Introduction to Statistical Modelling",
    ),
    "pressure": (
        "Vapour pressure of mercury by temperature",
        "Weast, editor (1973), Handbook of Chemistry and Physics",
    ),
    "quakes": ("1,000 earthquakes near Fiji", "John Woodhouse, by way of Harvard's PRIM-H project"),
    "rock": (
        "Pore shape and permeability of reservoir rock",
        "BP Research, with image analysis by Ronit Katz",
    ),
    "sleep": (
        "Extra sleep of ten patients on two drugs",
        "Cushny and Peebles (1905), Journal of Physiology 32, 501-510; Student (1908), Biometrika 6",
    ),
    "stackloss": (
        "Ammonia lost by a nitric acid plant over 21 days",
        "Brownlee (1960), Statistical Theory and Methodology in Science and Engineering",
    ),
    "swiss": (
        "Fertility and social indicators of 47 Swiss provinces in 1888",
        "Francine van de Walle, in Mosteller and Tukey (1977), Data Analysis and Regression",
    ),
    "ToothGrowth": ("Tooth growth of guinea pigs on vitamin C", "Bliss (1952), The Statistics of Bioassay"),
    "trees": (
        "Diameter, height and volume of black cherry trees",
        "Meyer (1953), Forest Mensuration; Ryan, Joiner and Ryan (1976), The Minitab Student Handbook",
    ),
    "USArrests": (
        "Arrests for violent crime by US state",
        "World Almanac and Book of Facts (1975); Statistical Abstracts of the United States (1975)",
    ),
    "warpbreaks": (
        "Breaks in yarn by wool and tension",
        "Tippett (1950), Technological Applications of Statistics",
    ),
    "women": ("Average weight of American women by height", "World Almanac and Book of Facts (1975)"),
}

# James, Witten, Hastie and Tibshirani (2021), An Introduction to Statistical Learning, 2nd edition.
FROM_ISL = {
    "Auto": ("Fuel use and design of 392 cars", _STATLIB),
    "Bikeshare": ("Hourly bike rentals in Washington, DC", "the UCI Machine Learning Repository"),
    "Boston": (
        "House values in 506 tracts of Boston",
        "Harrison and Rubinfeld (1978), adapted from the MASS package",
    ),
    "Carseats": ("Sales of child car seats at 400 stores", _SIMULATED),
    "College": ("777 US colleges in 1995", f"U.S. News and World Report, by way of {_STATLIB}"),
    "Credit": ("Card balances of 400 customers", _SIMULATED),
    "Default": ("Card defaults of 10,000 customers", _SIMULATED),
    "Hitters": ("Baseball players' records in 1986 and salaries in 1987", _STATLIB),
    "Portfolio": ("Returns of two assets", _SIMULATED),
    "Smarket": ("Daily returns of the S&P 500, 2001 to 2005", "Yahoo Finance"),
    "Wage": (
        "Wages of 3,000 men in the Mid-Atlantic region",
        "the March 2011 supplement to the Current Population Survey, assembled by Steve Miller",
    ),
    "Weekly": ("Weekly returns of the S&P 500, 1990 to 2010", "Yahoo Finance"),
}

SOURCES = FROM_R | FROM_ISL
