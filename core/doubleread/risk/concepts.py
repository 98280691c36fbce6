"""The concepts of candidates, grouped by how the extractor treats them."""

from doubleread.corpus.tags import MEDICATION

DIABETES, CAD = "DIABETES mention", "CAD mention"
HYPERLIPIDEMIA, HYPERTENSION = "HYPERLIPIDEMIA mention", "HYPERTENSION mention"
OBESITY = "OBESE mention"
EVENT, TEST, SYMPTOM = "CAD event", "CAD test", "CAD symptom"
A1C, GLUCOSE = "DIABETES A1C", "DIABETES glucose"
CHOLESTEROL, LDL = "HYPERLIPIDEMIA high chol.", "HYPERLIPIDEMIA high LDL"
PRESSURE, BMI, WAIST = "HYPERTENSION high bp", "OBESE BMI", "OBESE waist circum."

DISEASES = (DIABETES, CAD, HYPERLIPIDEMIA, HYPERTENSION, OBESITY)  # always get all three times
MEASUREMENTS = (A1C, GLUCOSE, CHOLESTEROL, LDL, PRESSURE, BMI, WAIST)
ONE_TIME = (*MEASUREMENTS, EVENT, TEST, SYMPTOM)
TIMED = (*ONE_TIME, MEDICATION)
