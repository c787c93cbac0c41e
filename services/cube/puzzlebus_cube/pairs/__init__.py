"""Any front with any back, from any cube. No table can hold these, so they are searched for."""
