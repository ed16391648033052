{
 "datasets": {
  "t": {
   "path": "table.csv",
   "label": "left",
   "positive": "Yes"
  }
 },
 "methods": [
  "calibrated_blend"
 ],
 "costs": [
  2
 ],
 "gaps": "keep",
 "balance": "none",
 "class_balancing": false,
 "repeats": 2
}
