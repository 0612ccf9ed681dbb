import type { ReactNode } from "react";
import { SITE_PATHS, type SiteCourse } from "../../sandbox/lesson/site";
import { Offline } from "../offline/offline";
import { ScormReport } from "../scorm/scorm-report";
import { WhoseWork } from "../scorm/whose-work";
import { siteInfo, worksOffline } from "../ui/base-path";
import { classNames } from "../ui/class-names";
import { WorkProvider } from "../work/hooks";
import styles from "./course.module.css";
import { Header } from "./header";
import { Loaded } from "./loaded";
import { useSiteData } from "./site-data";
import { CourseContext } from "./use-course";

interface CoursePageProps {
  /** Shown in the header of a page that is no lesson. */
  title?: string;
  /** The page is as long as its content. Otherwise the content fills the window below the header. */
  scrolls?: boolean;
  children: ReactNode;
}

/** Loads the course and the student's saved work, and puts the header above the page. */
export function CoursePage({ title, scrolls, children }: CoursePageProps): ReactNode {
  return (
    <Loaded what="course" from={useSiteData<SiteCourse>(SITE_PATHS.course)}>
      {(course) => (
        <CourseContext value={course}>
          <WorkProvider course={course}>
            <div className={classNames(styles.page, scrolls && styles.scrolls)}>
              <Header title={title} />
              <main className={styles.main}>{children}</main>
            </div>
            {worksOffline() && <Offline />}
            {siteInfo().mode === "scorm" && <ScormReport />}
            {siteInfo().mode === "scorm" && <WhoseWork />}
          </WorkProvider>
        </CourseContext>
      )}
    </Loaded>
  );
}
