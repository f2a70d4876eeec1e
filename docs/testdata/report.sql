SELECT :year AS year FROM dual;
